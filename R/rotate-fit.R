#' Rotate components to a simple structure
#'
#' @details
#' Varimax and quartimax turn one pair of components at a time to its exact
#' optimum, so they do not stall where the unrotated solution is a stationary
#' point. Promax is that of [stats::promax()], with power 4.
#'
#' The components are ordered by variance, and the largest loading of each is
#' positive, unless `flip` reverses it. After a Procrustes rotation they follow the target instead.
#'
#' @section Methods:
#' `"varimax"` and `"quartimax"` are orthogonal, and `"promax"` is oblique.
#' `"procrustes"` takes the setting `oblique`, `TRUE` or `FALSE`.
#'
#' The others are named as in the GPArotation package:
#' * orthogonal: `"equamax"`, `"parsimax"`, `"entropy"`, `"mccammon"`, `"tandemI"`,
#'   `"tandemII"`, `"bentlerT"`, `"bifactorT"`, `"cfT"`, `"geominT"`, `"infomaxT"`;
#' * oblique: `"oblimin"`, `"quartimin"`, `"oblimax"`, `"simplimax"`, `"bentlerQ"`,
#'   `"bifactorQ"`, `"cfQ"`, `"geominQ"`, `"infomaxQ"`.
#'
#' These are solved by gradient projection, from the varimax solution and from
#' the unrotated one, and the lower minimum is kept. Their settings go in `...`:
#' * `gam`, for oblimin: a number (0).
#' * `kappa`, for `"cfT"` and `"cfQ"`: a number from 0 (the default) to 1.
#' * `delta`, for geomin: a positive number (0.01).
#' * `zeros`, for simplimax: how many loadings to make small (one for each variable).
#' * `eps`: a positive number, the length of the gradient at which to stop (1e-9).
#' * `maxit`: a whole number, the most iterations (20,000).
#' * `Tmat`: a `k` by `k` matrix to start from instead, applied to the unrotated loadings.
#' * `randomStarts`: a whole number of further starts, the same in every call.
#'   Geomin, simplimax and the bifactor rotations often have several minima.
#'
#' Oblimax maximises the kurtosis of the pattern. That often rises until two
#' components merge; it then takes the kurtosis of the reference structure instead.
#' If they merge there too, as is common with many components, it is an error.
#'
#' @param fit A fit from [pca_fit()], [pca_top()] or [pca_cov()].
#' @param k A whole number of components; by default, all in the fit.
#' @param method A string: `"varimax"`, `"quartimax"`, `"promax"`,
#'   `"procrustes"`, `"none"`, or another of those listed under Methods.
#' @param normalize `TRUE` or `FALSE`: whether to give all variables the same
#'   weight while rotating (Kaiser's normalisation). Procrustes rotation ignores it.
#' @param ... The method's settings, by name.
#' @param target For `"procrustes"`, which it implies: loadings as for
#'   [pca_compare()], with `k` columns. Rows are matched by name. Unless `oblique`
#'   is given, the rotation is oblique if the target's components are correlated.
#'   A bare table does not say, and counts as oblique only if an oblique
#'   rotation reproduces it and no orthogonal one does.
#' @param names `NULL` or a character vector: a name for each component.
#' @param flip `NULL`, or the positions, names or flags of the components whose
#'   signs to reverse.
#' @return A list of class `"loadstone_rotation"`:
#' * `loadings`: `rotation %*% diag(sdev) %*% rotmat`; the pattern, if oblique.
#' * `structure`: `loadings %*% phi`, the covariances of the variables with the
#'   components. For a scaled fit these are correlations.
#' * `rotmat`: the rotation, with order and signs included.
#' * `phi`: the correlations of the components.
#' * `communality`: the variance of each variable that the components hold.
#' * `variance`: that of each component.
#' * `x`: scores with unit variance, if the fit has scores.
#' * `method`, and `pca`, the fit without its scores.
#' @seealso [summary.loadstone_rotation()] for printouts, tables and scores.
#' @examples
#' rotated <- pca_rotate(pca_cov(Harman74.cor), k = 4)
#' rotated
#'
#' fit <- pca_fit(mtcars, scale. = TRUE)
#' pca_rotate(fit, 2, "oblimin", names = c("economy", "sportiness"), flip = "economy")
#' @export
pca_rotate <- function(
  fit,
  k,
  method = "varimax",
  normalize = TRUE,
  ...,
  target = NULL,
  names = NULL,
  flip = NULL
) {
  check_class(fit, "loadstone", "fit", "a fit from this package")
  if (inherits(fit, "loadstone_sparse")) {
    fail("argument", "A sparse fit has its simple structure already, and a rotation would undo it.")
  }
  k <- if (!missing(k)) k
  if (!is.null(target)) {
    target <- as_solution(target, "target")
    k <- k %||% ncol(target$loadings)
    if (missing(method)) method <- "procrustes"
  }
  spec <- rotation_spec(method, normalize, ...)
  if (is.null(target) == (method == "procrustes")) {
    fail("argument", "{.arg target} and {.code method = \"procrustes\"} go together.")
  }
  if (!is.null(target$phi) || isTRUE(target$principal)) {
    spec$oblique <- spec$oblique %||% is_oblique(target)
  }
  rotate_fit(fit, k, spec, target$loadings, names, flip)
}

# Rotates to `target`, a matrix, if there is one, and otherwise by the spec's method.
rotate_fit <- function(fit, k, spec, target = NULL, names = NULL, flip = NULL) {
  rank <- fit_rank(fit)
  k <- check_count(k %||% rank, "k", max = rank, limit = "the components with any variance")
  check_rotation_size(spec, nrow(fit$rotation), k)
  scores <- fit[["x"]]
  fit <- keep_components(fit, k)
  fit[c("x", "distance")] <- NULL
  rotmat <- if (is.null(target)) {
    checked(core_find_rotation(fit, spec))
  } else {
    rotation_to_target(fit, target, spec)
  }
  unrotated <- is.null(target) && spec$method %in% c("none", "procrustes")
  default <- colnames(target) %||% component_names(k, if (unrotated) "PC" else "RC")
  dimnames(rotmat) <- list(colnames(fit$rotation), check_component_names(names, k) %||% default)
  flipped <- flipped_components(flip, colnames(rotmat), default)
  rotmat[, flipped] <- -rotmat[, flipped]
  new_rotation(fit, rotmat, spec$method, scores)
}

rotation_to_target <- function(fit, target, spec) {
  k <- ncol(fit$rotation)
  if (ncol(target) != k) {
    fail("value", "{.arg target} has {ncol(target)} column{?s}, but {.arg k} is {k}.")
  }
  target <- target[match_loadings(fit$rotation, target, "target", "row"), , drop = FALSE]
  if (spec$method == "procrustes") {
    spec$oblique <- spec$oblique %||% checked(core_is_oblique_image(fit, target))
  }
  checked(core_target_rotation(fit, target, spec))
}

check_component_names <- function(names, k) {
  valid <- is.character(names) && length(names) == k && !anyDuplicated(c("", NA, names))
  if (!is.null(names) && !valid) {
    fail_argument(names, "names", paste(count_of(k, "distinct name"), "with none blank"))
  }
  unname(names)
}

# The positions of the components that `flip` gives by position, flag or either name.
flipped_components <- function(flip, names, default) {
  k <- length(names)
  positions <- if (is.character(flip)) {
    rep(seq_len(k), 2L)[match(flip, c(names, default))]
  } else if (is.logical(flip) && length(flip) == k) {
    seq_len(k)[flip]
  } else if (is.numeric(flip)) {
    match(flip, seq_len(k))
  } else if (!is.null(flip)) {
    NA
  }
  if (anyNA(positions)) {
    fail_argument(flip, "flip", paste0("positions, flags or names among ", list_some(names)))
  }
  unique(positions)
}

new_rotation <- function(fit, rotmat, method, scores) {
  parts <- rotation_parts(fit, rotmat)
  if (!is.null(scores)) {
    scores <- core_set_dimnames(
      checked(core_rotate_scores(scores, parts$from_scores)),
      list(rownames(scores), colnames(rotmat))
    )
  }
  result <- list(
    loadings = parts$loadings,
    structure = parts$structure,
    rotmat = rotmat,
    phi = parts$phi,
    communality = parts$communality,
    variance = parts$variance,
    x = scores,
    method = method,
    pca = fit,
    format_version = format_version
  )
  structure(result, class = "loadstone_rotation")
}

# All that follows from a fit and a rotation of it. `weights` takes centred and
# scaled rows to the rotated scores, and `from_scores` takes the fit's scores there.
rotation_parts <- function(fit, rotmat) {
  parts <- checked(core_rotation_parts(fit, rotmat))
  components <- colnames(rotmat)
  for (part in c("loadings", "structure", "weights")) {
    dimnames(parts[[part]]) <- list(rownames(fit$rotation), components)
  }
  dimnames(parts$phi) <- list(components, components)
  names(parts$communality) <- rownames(fit$rotation)
  names(parts$variance) <- components
  parts
}
