#' Outliers by Hotelling's T2 and the residual Q
#'
#' `t2` measures how far a row is from the centre within the first `k`
#' components; `q` is its squared distance from them.
#'
#' @details
#' For normal data, each limit is exceeded by about `1 - level` of the rows, so
#' `outlier` is true for up to twice that share. The T2 limit comes from a beta
#' distribution for the fitted rows and from an F distribution for new rows; it
#' is a chi-squared limit if the sample size is unknown.
#'
#' The Q limit is that of a scaled chi-squared distribution (Box, 1954), matched
#' to the moments that the remaining eigenvalues imply. It allows for the sample
#' size, and for new rows lying further from the components than fitted ones.
#' A [pca_top()] fit lacks those eigenvalues, so the moments are estimated
#' robustly from its fitted rows, which takes `retx = TRUE`.
#'
#' @param fit A fit from [pca_fit()], [pca_top()] or [pca_cov()].
#' @param newdata Rows or a source as for [predict.loadstone()], or `NULL` for the fitted rows.
#' @param ... For `newdata`: `missing`, `observations`, `assay` and `keep`, as for
#'   [predict.loadstone()].
#' @param k A whole number of components; by default, all in the fit.
#' @param level A number between 0 and 1: the share of clean rows within each limit.
#' @return A data frame with a row for each observation: `t2`, `q`, `t2_limit`,
#'   `q_limit`, and `outlier`, which is `TRUE` if either limit is exceeded. For a source, a
#'   function that gives that for the next chunk, and `NULL` at the end.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' result <- pca_outliers(fit, k = 2, level = 0.99)
#' result[result$outlier, ]
#' plot(result)
#' @export
pca_outliers <- function(fit, newdata = NULL, k, level = 0.95, ...) {
  check_class(fit, "loadstone", "fit", "a fit from this package")
  check_share(level, "level")
  most <- min(fit_rank(fit), fit$n - 2, na.rm = TRUE)
  k <- if (missing(k)) most else k
  kept <- seq_len(check_count(k, "k", max = most, limit = "the components with a variance to test"))
  is_new <- !is.null(newdata)
  limits <- c(t2 = t2_limit(k, fit$n, level, is_new), q = q_limit(fit, k, level, is_new))
  if (!is_new) {
    return(new_outliers(fit, scores_at_hand(fit, NULL, ...), fitted_q(fit, k), k, limits))
  }
  judge <- function(scores, table) {
    new_outliers(fit, scores, distances(fit, table, scores)^2, k, limits)
  }
  score_rows(fit, newdata, fit$rotation[, kept, drop = FALSE], ..., .finish = judge)
}

new_outliers <- function(fit, scores, q, k, limits) {
  t2 <- drop(scores^2 %*% c(1 / fit$sdev[seq_len(k)]^2, numeric(ncol(scores) - k)))
  t2_limit <- limits[["t2"]]
  q_limit <- limits[["q"]]
  result <- new_tibble(list(
    t2 = unname(t2),
    q = unname(q),
    t2_limit = rep(t2_limit, length(q)),
    q_limit = rep(q_limit, length(q)),
    outlier = unname(t2 > t2_limit | q > q_limit)
  ))
  class(result) <- c("loadstone_outliers", "data.frame")
  if (!is.null(rownames(scores))) {
    .rowNamesDF(result, make.names = FALSE) <- make.unique(rownames(scores))
  }
  result
}

fitted_q <- function(fit, k) {
  scores <- fit_scores(fit)
  drop(scores^2 %*% (seq_len(ncol(scores)) > k)) + (fit$distance %||% 0)^2
}
