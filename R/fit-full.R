#' Principal component analysis
#'
#' A faster stand-in for [stats::prcomp()], with the same arguments and fields.
#'
#' @details
#' On every route, each `sdev` is within `1e-12 * sdev[1]` of the truth and
#' `rotation` is orthonormal to `1e-12`, at any condition number and column
#' offset, for units from 1e-150 to 1e150. The largest loading of each component
#' is positive; among loadings that tie to eight digits, the first. Other tools
#' may choose other signs.
#'
#' The data are centred and scaled as they are read, so a matrix or data frame
#' is not copied and a sparse matrix is not made dense. The shorter side of the
#' data may be at most 23,169.
#'
#' @param x A numeric matrix, data frame or sparse matrix with a row for each observation,
#'   or other data as described in [pca_input].
#' @param retx `TRUE` or `FALSE`: whether to return the scores.
#' @inheritParams pca_input
#' @param tol `NULL` or a number. Components whose standard deviation is at most
#'   `tol * sdev[1]` are left out of `rotation` and `x`.
#' @param rank. `NULL` or a whole number: the most components to keep in
#'   `rotation` and `x`. Of this, `tol` and `threshold`, the strictest holds. None
#'   shortens `sdev`.
#' @param ... `weights`, `missing`, `observations`, `variables`, `constant` and `clip`:
#'   see [pca_input]. For a formula, also the arguments of the default method.
#' @param threshold `NULL`, or a number above 0 and at most 1: keeps the fewest components
#'   that hold this share of the variance.
#' @param method A string. `"eigen"` decomposes the cross-product and recomputes
#'   small components from the data; `"svd"` decomposes the data; `"auto"` takes
#'   the faster, which is `"eigen"`.
#' @param formula A formula of numeric variables with no response.
#' @param data The data that hold the formula's variables, or `NULL`.
#'
#' @return A list of class `c("loadstone_fit", "loadstone", "prcomp")`:
#' * `sdev`: the standard deviations of all `min(n, p)` components.
#' * `rotation`: the loadings, a column for each kept component.
#' * `center`, `scale`: what was subtracted and divided by, or `FALSE`.
#' * `x`: the scores, if `retx` is `TRUE`.
#' * `total_variance`: the sum of the variances of the centred, scaled columns.
#' * `n`: the number of rows used, of positive weight.
#' * `n_effective`: `sum(weights)^2 / sum(weights^2)`, which is `n` without weights.
#' * `method`: the route taken.
#' * `column_sd`: the standard deviations of the centred, scaled columns.
#' * `distance`: if `x` leaves components out, how far each row is from its
#'   reconstruction, for [pca_outliers()].
#' * `center_low`: what rounding `center` to a double left out. It keeps
#'   [predict()] exact for data with a large offset.
#' * `weights`, `labels`, `na.action`, `imputation`: where there are any, the rows' weights,
#'   the variables' labels, the rows left out, and the model of the gaps.
#' * `blueprint`: what [predict()] needs to read new data in the same way.
#' * `format_version`: the version of this layout, 2.
#' @seealso [predict.loadstone()], [summary.loadstone()], [tidy.loadstone()],
#'   [plot.loadstone()], [pca_cov()], [pca_compare()]
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' summary(fit)
#'
#' pca_fit(~ log(Ozone) + Wind + Temp, airquality, scale. = TRUE)
#' @export
pca_fit <- function(x, ...) UseMethod("pca_fit")

#' @rdname pca_fit
#' @export
pca_fit.default <- function(
  x,
  retx = TRUE,
  center = TRUE,
  scale. = FALSE,
  tol = NULL,
  rank. = NULL,
  ...,
  threshold = NULL,
  correlation = c("pearson", "spearman", "polychoric"),
  method = c("auto", "eigen", "svd")
) {
  retx <- check_flag(retx, "retx")
  settings <- full_settings(tol = tol, rank. = rank., threshold = threshold, method = method)
  if (missing(scale.)) scale. <- unstated
  if (missing(correlation)) correlation <- NULL
  input <- as_input(x, ..., center = center, scale. = scale., correlation = correlation)
  fit_full(input, settings, retx)
}

#' @rdname pca_fit
#' @export
pca_fit.formula <- function(formula, data = NULL, subset, na.action, ..., x) {
  design <- with_data(formula, data, x)
  fit <- if (missing(subset)) {
    pca_fit.default(design, ..., na.action = na.action)
  } else {
    pca_fit.default(design, ..., subset = {{ subset }}, na.action = na.action)
  }
  fit$call <- slim_call(match.call(), "pca_fit")
  fit
}

# They are checked before any data are read, since a source can be read only once.
full_settings <- function(tol = NULL, rank. = NULL, threshold = NULL, method = "auto") {
  if (!is.null(tol) && (!is_number(tol) || tol < 0)) {
    fail_argument(tol, "tol", "a number of 0 or more")
  }
  method <- check_choice(method, c("auto", "eigen", "svd"), "method")
  list(
    solver = list(name = "full", method = method),
    rank = if (!is.null(rank.)) min(check_count(rank., "rank."), .Machine$integer.max),
    tol = tol,
    threshold = if (!is.null(threshold)) check_share(threshold, "threshold", one = TRUE)
  )
}

fit_full <- function(input, settings, retx) {
  check_size(min(input$table$n, input$table$p))
  spec <- estimation_spec(
    input,
    settings$solver,
    settings$rank,
    tol = settings$tol,
    threshold = settings$threshold
  )
  fit_input(input, spec, retx)
}

check_rank <- function(rank, order) {
  if (is.null(rank)) order else min(check_count(rank, "rank."), order)
}
