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
#' @param fit A fit from [pca_fit()], [pca_top()] or [pca_cov()].
#' @param k A whole number of components; by default, all in the fit.
#' @param method A string: `"varimax"`, `"quartimax"`, `"promax"`,
#'   `"procrustes"`, `"none"`, or a rotation of the GPArotation package, such as
#'   `"oblimin"` or `"geominQ"`.
#' @param normalize `TRUE` or `FALSE`: whether to give all variables the same
#'   weight while rotating (Kaiser's normalisation). Procrustes rotation ignores it.
#' @param ... For `pca_rotate()`, passed to GPArotation's rotation. Otherwise empty.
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
  check_flag(normalize, "normalize")
  if (!is.null(target)) {
    target <- as_solution(target, "target")$loadings
    if (missing(method)) {
      method <- "procrustes"
    }
    if (missing(k)) k <- ncol(target)
  }
  if (!rlang::is_string(method)) {
    fail_argument(method, "method", "the name of a rotation")
  }
  if (is.null(target) == (method == "procrustes")) {
    fail("argument", "{.arg target} and {.code method = \"procrustes\"} go together.")
  }
  rank <- fit_rank(fit)
  k <- check_count(
    if (missing(k)) rank else k,
    "k",
    max = rank,
    limit = "the components with any variance"
  )
  scores <- fit[["x"]]
  fit <- keep_components(fit, k)
  fit[c("x", "distance")] <- NULL
  unrotated <- component_loadings(fit)
  new_rotation(
    fit,
    unrotated,
    find_rotation(unrotated, method, normalize, target, ...),
    method,
    scores
  )
}

component_loadings <- function(fit) {
  fit$rotation * rep(fit$sdev[seq_len(ncol(fit$rotation))], each = nrow(fit$rotation))
}

own_rotations <- c("none", "varimax", "quartimax", "promax", "procrustes")

find_rotation <- function(loadings, method, normalize, target, ...) {
  if (method %in% own_rotations) {
    check_no_dots(...)
  }
  k <- ncol(loadings)
  if (method == "procrustes") {
    if (ncol(target) != k) {
      fail("value", "{.arg target} has {ncol(target)} column{?s}, but {.arg k} is {k}.")
    }
    rows <- match_variables(
      rownames(loadings),
      nrow(loadings),
      rownames(target),
      nrow(target),
      "target",
      "row"
    )
    rotmat <- checked(core_procrustes(loadings, target[rows, , drop = FALSE]))
    colnames(rotmat) <- colnames(target)
    return(rotmat)
  }
  rotmat <- if (method == "none") {
    diag(k)
  } else if (method %in% own_rotations) {
    checked(core_simple_structure(loadings, method, normalize))
  } else {
    gpa_rotation(loadings, method, normalize, ...)
  }
  checked(core_arrange_rotation(loadings, rotmat))
}

gpa_methods <- c(
  "oblimin",
  "quartimin",
  "oblimax",
  "entropy",
  "simplimax",
  "bentlerT",
  "bentlerQ",
  "tandemI",
  "tandemII",
  "geominT",
  "geominQ",
  "cfT",
  "cfQ",
  "infomaxT",
  "infomaxQ",
  "mccammon",
  "bifactorT",
  "bifactorQ",
  "equamax",
  "parsimax"
)

gpa_rotation <- function(loadings, method, normalize, ...) {
  check_choice(method, c(own_rotations, gpa_methods), "method")
  check_installed("GPArotation", paste("for the", method, "rotation"))
  k <- ncol(loadings)
  if (k == 1L) {
    return(diag(1))
  }
  # Gradient methods stop at once at a stationary start, and their tolerance is absolute.
  start <- checked(core_simple_structure(loadings, "varimax", normalize))
  if (max(rowSums(loadings^2)) > 1 + 1e-8 || max(abs(loadings)) < 0.1) {
    loadings <- loadings / sqrt(max(rowSums(loadings^2)))
  }
  settings <- utils::modifyList(list(normalize = normalize, eps = 1e-7, maxit = 20000), list(...))
  rotate <- getExportedValue("GPArotation", method)
  result <- suppressWarnings(do.call(rotate, c(list(loadings %*% start), settings)))
  if (!isTRUE(result$convergence)) {
    fail(
      "convergence",
      "The {method} rotation did not converge.",
      i = "Raise {.arg maxit} or {.arg eps}."
    )
  }
  start %*% solve(t(unname(result$Th)))
}

new_rotation <- function(fit, unrotated, rotmat, method, scores) {
  k <- ncol(rotmat)
  names <- colnames(rotmat) %||% component_names(k, if (method == "none") "PC" else "RC")
  dimnames(rotmat) <- list(colnames(unrotated), names)
  orthogonal <- max(abs(crossprod(rotmat) - diag(k))) < 1e-10
  result <- list(
    loadings = unrotated %*% rotmat,
    rotmat = rotmat,
    phi = if (orthogonal) array(diag(k), c(k, k), list(names, names)) else solve(crossprod(rotmat)),
    communality = rowSums(unrotated^2),
    variance = stats::setNames(checked(core_rotated_variances(unrotated, rotmat)), names),
    x = if (!is.null(scores)) scores[, seq_len(k), drop = FALSE] %*% score_weights(fit, rotmat),
    method = method,
    pca = fit,
    format_version = 1L
  )
  structure(result, class = "loadstone_rotation")
}

# Z A' = (Z T^-T) (A T)', where Z is the scores at unit variance.
score_weights <- function(fit, rotmat) t(solve(rotmat)) / fit$sdev[seq_len(ncol(rotmat))]
