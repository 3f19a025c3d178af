#' The leading components of large data
#'
#' Finds the first `k` components alone. Centring and scaling are implicit, so
#' dense data are not copied and sparse data stay sparse.
#'
#' @details
#' A cost model on the shape of the data chooses between decomposing the
#' cross-product of the shorter side and a restarted block Krylov iteration,
#' which holds at most `2 * k + 112` vectors of that side and, for sparse data, one
#' reordered copy of the entries at 10 to 16 bytes each. Repeated eigenvalues
#' are found with their multiplicity, and components far smaller than the first
#' keep their digits. The start vectors are fixed, so the result does not depend
#' on R's random seed.
#'
#' The residuals are computed from the data at the end. If they miss `precision`,
#' another route is tried, and if none is left that is an error. Rounding limits
#' the residual of a component whose variance is below about `1e-14 / precision`
#' of the first; such a residual is given relative to that level.
#'
#' @inheritParams pca_fit
#' @param k A whole number of components, at most `min(n, p)`.
#' @param ... `weights`, `missing`, `observations`, `variables`, `constant` and `clip`:
#'   see [pca_input]. For a formula, also `subset`, `na.action` and the arguments of the
#'   default method.
#' @param precision A number between 0 and 1: the largest relative residual
#'   `|Cv - lambda v| / lambda` of a component, where `C` is the covariance.
#' @param method A string: `"auto"`, or `"eigen"` or `"krylov"` to force a route.
#' @return A list of class `c("loadstone_top", "loadstone")` with the fields of
#'   [pca_fit()], `k` values in `sdev`, and `residuals`. It is not a `"prcomp"`,
#'   because tools for that class would divide by the sum of `k` variances; the
#'   methods here use `total_variance`.
#' @examples
#' fit <- pca_top(volcano, k = 3)
#' summary(fit)
#' fit$residuals
#' @export
pca_top <- function(x, ...) UseMethod("pca_top")

#' @rdname pca_top
#' @export
pca_top.default <- function(
  x,
  k,
  retx = TRUE,
  center = TRUE,
  scale. = FALSE,
  ...,
  precision = 1e-6,
  method = c("auto", "eigen", "krylov")
) {
  retx <- check_flag(retx, "retx")
  solver <- list(
    name = "leading",
    precision = check_share(precision, "precision"),
    method = check_choice(method, c("auto", "eigen", "krylov"), "method")
  )
  check_count(if (!missing(k)) k, "k")
  if (missing(scale.)) scale. <- unstated
  input <- as_input(x, ..., center = center, scale. = scale.)
  order <- shorter_side(input)
  check_count(k, "k", max = order, limit = "the shorter side of the data")
  check_size(if (solver$method == "eigen") order else k)
  fit <- fit_input(input, estimation_spec(input, solver, k, rank_arg = "k"), retx)
  check_count(k, "k", max = ncol(fit$rotation), limit = "the variables that are not constant")
  if (fit$sdev[1L] > 1e154 || (fit$sdev[1L] > 0 && fit$sdev[1L] < 1e-154)) {
    checked(new_failure("range", which.max(fit$column_sd)), fitted_variables(input, fit)$table)
  }
  fit
}

#' @rdname pca_top
#' @export
pca_top.formula <- function(formula, data = NULL, k, ..., x) {
  fit <- pca_top.default(with_data(formula, data, x), k, ...)
  fit$call <- slim_call(match.call(), "pca_top")
  fit
}

# Rows of weight zero do not count, and neither does the mean if `centred`.
shorter_side <- function(input, centred = FALSE) {
  table <- input$table
  min(if (is.null(table$weights)) table$n - centred else sum(table$weights > 0) - centred, table$p)
}

# The solver for k components. A full decomposition tells more, so it is given up
# only for a real saving.
plan_solver <- function(table, k, precision) {
  if (checked(core_plan(table, k, 0.05), table)$leading) {
    list(name = "leading", precision = precision, method = "auto")
  } else {
    full_settings()$solver
  }
}
