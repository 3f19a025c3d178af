#' Components with few nonzero loadings
#'
#' Finds `k` components that each use a given number of variables and together hold as much
#' variance as a local search can reach.
#'
#' @details
#' The scores are the centred, scaled rows times the loadings, which have unit length but are not
#' orthogonal. The scores are correlated, so `sdev` is adjusted (Zou, Hastie and Tibshirani, 2006):
#' it is that of each component's scores less their regression on the earlier ones. Shares of
#' variance then add up, to at most those of ordinary components. They decrease if all components
#' have the same number of loadings.
#'
#' The variables of each component in turn are chosen by the truncated power method (Yuan and
#' Zhang, 2013) from several fixed starts, and by exchanges. The loadings of all components are then
#' tuned together, so the first ones change a little with `k`. The best choice of variables cannot
#' be guaranteed. With every loading allowed, the components are the ordinary ones.
#'
#' `fitted()` projects rows on the span of the loadings, and `residuals()` and the Q of
#' [pca_outliers()] measure what that leaves. Its limits for new rows take the loadings as known,
#' so with more nonzero loadings than rows, too many new rows exceed that of Q.
#'
#' @inheritParams pca_fit
#' @param x Data as described in [pca_input], or a covariance or correlation matrix.
#' @param k A whole number of components.
#' @param nonzero A whole number of nonzero loadings, or one for each component. A component has
#'   fewer only if more would add nothing.
#' @param ... `center`, `scale.`, `weights`, `missing`, `observations`, `variables`, `constant`,
#'   `clip` and `correlation`: see [pca_input]. For a covariance matrix, `sd` as for
#'   [pca_cov()]. For a formula, also `subset`, `na.action` and the arguments of the default method.
#' @param n For a covariance matrix, `NULL` or the number of rows behind it.
#' @return A list of class `c("loadstone_sparse", "loadstone")` with the fields of [pca_fit()],
#'   `k` adjusted values in `sdev`, and unless every loading is allowed:
#' * `score_covariance`: the covariance matrix of the scores.
#' * `structure`: the covariances of the centred, scaled variables with the standardised scores.
#' @seealso `vignette("estimators")`
#' @examples
#' fit <- pca_sparse(mtcars, k = 2, nonzero = c(4, 3), scale. = TRUE)
#' fit
#' pca_sparse(Harman74.cor, k = 3, nonzero = 5)
#' @export
pca_sparse <- function(x, ...) UseMethod("pca_sparse")

#' @rdname pca_sparse
#' @export
pca_sparse.default <- function(x, k, nonzero, ..., n = NULL, retx = TRUE) {
  retx <- check_flag(retx, "retx")
  check_count(if (!missing(k)) k, "k")
  nonzero <- if (!missing(nonzero)) nonzero
  if (!is.numeric(nonzero) || !length(nonzero) %in% c(1L, k)) {
    fail_argument(nonzero, "nonzero", "a whole number, or one for each component")
  }
  input <- published_input(x, ..., n = n)
  check_count(k, "k", max = shorter_side(input), limit = "the shorter side of the data")
  check_nonzero(nonzero, input$table$p)
  solver <- list(name = "sparse", nonzero = rep_len(as.double(nonzero), k))
  spec <- estimation_spec(input, solver, k, rank_arg = "k")
  fit <- fit_input(input, spec, retx, c("loadstone_sparse", "loadstone"))
  check_count(k, "k", max = ncol(fit$rotation), limit = "the variables that are not constant")
  check_nonzero(nonzero, nrow(fit$rotation))
  fit$description <- c(fit$description, "Sparse: each variance is adjusted for the earlier ones.")
  fit
}

#' @rdname pca_sparse
#' @export
pca_sparse.formula <- function(formula, data = NULL, k, nonzero, ..., x) {
  fit <- pca_sparse.default(with_data(formula, data, x), k, nonzero, ...)
  fit$call <- slim_call(match.call(), "pca_sparse")
  fit
}

check_nonzero <- function(nonzero, p) {
  for (count in nonzero) check_count(count, "nonzero", max = p, limit = "the number of variables")
}
