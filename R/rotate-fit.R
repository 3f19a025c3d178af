#' Rotate components to a simple structure
#'
#' @details
#' Varimax and quartimax turn one pair of components at a time to its exact
#' optimum, so they do not stall where the unrotated solution is a stationary
#' point. Promax is that of [stats::promax()], with power 4.
#'
#' The components are ordered by variance, and the largest loading of each is
#' positive. After a Procrustes rotation they follow the target instead.
#'
#' @section Methods:
#' | orthogonal | oblique | settings in `...` |
#' |---|---|---|
#' | `"varimax"`, `"quartimax"`, `"none"` | `"promax"` | |
#' | `"procrustes"` | `"procrustes"` | `oblique`: `TRUE` or `FALSE` |
#' | | `"oblimin"` | `gam`: a number, 0 by default |
#' | `"cfT"` | `"cfQ"` | `kappa`: from 0 (the default) to 1 |
#' | `"geominT"` | `"geominQ"` | `delta`: a positive number, 0.01 by default |
#' | | `"simplimax"` | `zeros`: how many loadings to make small; by default, one a variable |
#' | `"bentlerT"`, `"infomaxT"`, `"bifactorT"` | `"bentlerQ"`, `"infomaxQ"`, `"bifactorQ"` | |
#' | `"equamax"`, `"parsimax"`, `"entropy"` | `"quartimin"`, `"oblimax"` | |
#' | `"mccammon"`, `"tandemI"`, `"tandemII"` | | |
#'
#' Those below `"procrustes"` are named as in the GPArotation package. They are
#' solved by gradient projection, from the varimax solution and from the
#' unrotated one, and the lower minimum is kept. They also take:
#' * `eps`: a positive number, the length of the gradient at which to stop (1e-9).
#' * `maxit`: a whole number, the most iterations (20,000).
#' * `Tmat`: a `k` by `k` matrix to start from instead, applied to the unrotated loadings.
#' * `randomStarts`: a whole number of further starts, the same in every call.
#'   Geomin, simplimax and the bifactor rotations often have several minima.
#'
#' @param fit A fit from [pca_fit()], [pca_top()] or [pca_cov()].
#' @param k A whole number of components; by default, all in the fit.
#' @param method A string: `"varimax"`, `"quartimax"`, `"promax"`,
#'   `"procrustes"`, `"none"`, or another of those listed under Methods.
#' @param normalize `TRUE` or `FALSE`: whether to give all variables the same
#'   weight while rotating (Kaiser's normalisation). Procrustes rotation ignores it.
#' @param ... For `pca_rotate()`, the method's settings, by name. Otherwise empty.
#' @param target For `"procrustes"`, which it implies: loadings as for
#'   [pca_compare()], with `k` columns. Rows are matched by name.
#' @param object,x A result of `pca_rotate()`.
#' @param newdata,data As for [predict.loadstone()] and [augment.loadstone()].
#' @param matrix A string: `"loadings"`, `"scores"` or `"variance"`.
#' @param cutoff A number: loadings are not printed if they are smaller than this
#'   many standard deviations of their variable.
#' @param sort `TRUE` or `FALSE`: whether to group the variables by their largest loading.
#' @param digits A whole number of decimals.
#' @return A list of class `"loadstone_rotation"`:
#' * `loadings`: `rotation %*% diag(sdev) %*% rotmat`; the pattern, if oblique.
#' * `rotmat`: the rotation, with order and signs included.
#' * `phi`: the correlations of the components.
#' * `communality`: the variance of each variable that the components hold.
#' * `variance`: that of each component.
#' * `x`: scores with unit variance, if the fit has scores.
#' * `method`, and `pca`, the fit without its scores.
#' @examples
#' rotated <- pca_rotate(pca_cov(Harman74.cor), k = 4)
#' rotated
#' head(tidy(rotated))
#'
#' rotated <- pca_rotate(pca_fit(mtcars, scale. = TRUE), 2, "promax")
#' predict(rotated, mtcars[1:2, ])
#' @export
pca_rotate <- function(fit, k, method = "varimax", normalize = TRUE, ..., target = NULL) {
  check_class(fit, "loadstone", "fit", "a fit from this package")
  oblique_target <- inherits(target, "loadstone_rotation") && is_oblique(target)
  if (!is.null(target)) {
    target <- as_solution(target, "target")$loadings
    if (missing(method)) {
      method <- "procrustes"
    }
    if (missing(k)) k <- ncol(target)
  }
  spec <- rotation_spec(method, normalize, ...)
  if (is.null(target) == (method == "procrustes")) {
    fail("argument", "{.arg target} and {.code method = \"procrustes\"} go together.")
  }
  if (oblique_target && is.null(spec$oblique)) {
    spec$oblique <- TRUE
  }
  rotate_fit(fit, if (!missing(k)) k, spec, target)
}

own_rotations <- c("none", "varimax", "quartimax", "promax", "procrustes")

# Rotates to `target`, a matrix, if there is one, and otherwise by the spec's method.
rotate_fit <- function(fit, k, spec, target = NULL) {
  rank <- fit_rank(fit)
  k <- check_count(k %||% rank, "k", max = rank, limit = "the components with any variance")
  check_rotation_size(spec, nrow(fit$rotation), k)
  scores <- fit[["x"]]
  fit <- keep_components(fit, k)
  fit[c("x", "distance")] <- NULL
  rotmat <- if (is.null(target)) {
    checked(core_find_rotation(fit, spec))
  } else {
    checked(core_target_rotation(fit, aligned_target(target, fit), spec))
  }
  unrotated <- is.null(target) && spec$method %in% c("none", "procrustes")
  names <- colnames(target) %||% component_names(k, if (unrotated) "PC" else "RC")
  dimnames(rotmat) <- list(colnames(fit$rotation), names)
  new_rotation(fit, rotmat, spec$method, scores)
}

aligned_target <- function(target, fit) {
  k <- ncol(fit$rotation)
  if (ncol(target) != k) {
    fail("value", "{.arg target} has {ncol(target)} column{?s}, but {.arg k} is {k}.")
  }
  rows <- match_variables(
    rownames(fit$rotation),
    nrow(fit$rotation),
    rownames(target),
    nrow(target),
    "target",
    "row"
  )
  target[rows, , drop = FALSE]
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
    format_version = 1L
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

is_oblique <- function(rotation) any(rotation$phi[lower.tri(rotation$phi)] != 0)
