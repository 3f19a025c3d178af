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
#' @param ... Must be empty.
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
pca_top <- function(
  x,
  k,
  retx = TRUE,
  center = TRUE,
  scale. = FALSE,
  ...,
  precision = 1e-6,
  method = c("auto", "eigen", "krylov")
) {
  check_no_dots(...)
  check_flag(retx, "retx")
  check_share(precision, "precision")
  method <- check_choice(method, c("auto", "eigen", "krylov"), "method")
  table <- check_extent(as_table(x), min_rows = if (isTRUE(center)) 2L else 1L)
  order <- min(table$n, table$p)
  check_count(if (!missing(k)) k, "k", max = order, limit = "the shorter side of `x`")
  check_size(if (method == "eigen") order else k)
  request <- scaling_request(center, scale., table)
  warn_if_covariance(table)
  core <- checked(core_top(table, request, k, precision, method), table)
  if (!retx) {
    core[c("x", "distance")] <- NULL
  }
  fit <- new_fit(core, table, request, c("loadstone_top", "loadstone"))
  if (fit$sdev[1L] > 1e154 || (fit$sdev[1L] > 0 && fit$sdev[1L] < 1e-154)) {
    checked(new_failure("range", which.max(fit$column_sd)), table)
  }
  fit$residuals <- core$residuals
  fit
}

# A full decomposition tells more, so it is given up only for a real saving.
top_is_faster <- function(table, k) {
  seconds <- checked(core_expected_seconds(check_extent(table), k), table)
  seconds$all > 2 * seconds$leading + 0.05 || min(table$n, table$p) > core_max_order()
}
