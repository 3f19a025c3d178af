#' How many components to keep
#'
#' Applies six rules side by side.
#'
#' @details
#' * `threshold`: the fewest components that hold that share of the variance.
#' * `kaiser`: those with more variance than the average variable, which for
#'   scaled data is an eigenvalue above 1.
#' * `broken_stick`: the leading ones whose share exceeds that of the matching
#'   piece of a randomly broken stick.
#' * `parallel` (Horn): the leading ones whose eigenvalue exceeds its 95th
#'   percentile for independent normal variables with the same variances and
#'   sample size. The draws follow [set.seed()].
#' * `map` (Velicer): the number that, partialled out, leaves the least mean
#'   squared correlation. It needs 3 to 2,000 variables, none constant.
#' * `gavish_donoho`: those whose singular value exceeds the optimal hard
#'   threshold for white noise of unknown level. It assumes that most components
#'   are noise.
#'
#' A rule is `NA` where it does not apply: `parallel` and `gavish_donoho` without
#' a sample size, and `parallel` and `map` for uncentred data.
#'
#' @param x Data as for [pca_fit()]; a covariance or correlation matrix, with its `n`
#'   in `...` if that is known; a list as for [pca_cov()]; or a fit that kept all its components.
#' @param formula,data A formula with no response, and the data that hold its variables.
#' @param ... The arguments of [pca_input], such as `scale. = TRUE`, and `rank.` to impute
#'   with. For a matrix or list, those of [pca_cov()].
#' @param threshold A number above 0 and at most 1: the share of variance to reach.
#' @param times A whole number of draws for parallel analysis.
#' @return A list of class `"loadstone_selection"`: `k`, a named integer vector,
#'   and `table`, a data frame with each component's `eigenvalue`, `share` and
#'   `cumulative` share, and the `parallel`, `broken_stick` and `map` criteria.
#' @examples
#' set.seed(1)
#' pca_select(mtcars, scale. = TRUE)
#' plot(pca_select(Harman74.cor))
#' @export
pca_select <- function(x, ...) UseMethod("pca_select")

#' @rdname pca_select
#' @export
pca_select.formula <- function(formula, data = NULL, ..., x) {
  pca_select.default(with_data(formula, data, x), ...)
}

#' @rdname pca_select
#' @export
pca_select.default <- function(x, ..., threshold = 0.9, times = 100) {
  check_share(threshold, "threshold", one = TRUE)
  check_count(times, "times", max = .Machine$integer.max)
  fit <- selection_fit(x, ...)
  p <- nrow(fit$rotation)
  centered <- !isFALSE(fit$center)
  degrees <- fit$n - centered
  kept <- seq_len(min(p, degrees, na.rm = TRUE))
  shares <- variance_shares(fit)[kept]
  table <- data.frame(
    component = kept,
    eigenvalue = fit$sdev[kept]^2,
    share = shares,
    cumulative = cumsum(shares),
    parallel = if (centered && !is.na(degrees)) parallel_line(fit, degrees, times) else NA_real_,
    broken_stick = rev(cumsum(1 / rev(kept))) / length(kept)
  )
  map <- if (centered) partial_correlations(fit)
  table$map <- as.double(map)[kept + 1L]
  leading <- function(keep) if (anyNA(keep)) NA_integer_ else sum(cumprod(keep))
  k <- c(
    threshold = count_to_share(fit, threshold),
    kaiser = sum(shares * p > 1 + 1e-12),
    broken_stick = leading(shares > table$broken_stick),
    parallel = leading(table$eigenvalue > table$parallel * (1 + 1e-12)),
    map = which.min(map)[1L] - 1L,
    gavish_donoho = if (is.na(degrees)) {
      NA
    } else {
      hard_threshold_count(fit$sdev[kept], max(degrees, p))
    }
  )
  storage.mode(k) <- "integer"
  structure(list(k = k, table = table, threshold = threshold), class = "loadstone_selection")
}

selection_fit <- function(x, ..., rank. = NULL, tol = NULL, method = "auto") {
  fit <- if (inherits(x, "loadstone")) {
    check_no_dots(...)
    check_class(x, "loadstone_fit", "x", "a fit with every eigenvalue, as from pca_fit()")
  } else {
    settings <- full_settings(tol, rank., method = method)
    fit_full(published_input(x, ...), settings, retx = FALSE)
  }
  if (fit$sdev[1L] == 0) {
    fail("value", "{.arg x} has no variance.")
  }
  fit
}

parallel_line <- function(fit, degrees, times) {
  unit <- fit$sdev[1L]
  standardized <- all(abs(fit$column_sd - 1) < 1e-8)
  null <- core_null_eigenvalues(fit$column_sd / unit, degrees, standardized, times, draw_seed())
  apply(checked(null), 1L, stats::quantile, 0.95, names = FALSE) * unit^2
}

partial_correlations <- function(fit) {
  p <- nrow(fit$rotation)
  if (p >= 3L && p <= 2000L && ncol(fit$rotation) == length(fit$sdev)) {
    checked(core_partial_correlations(fit$rotation * rep(fit$sdev / fit$sdev[1L], each = p)))
  }
}

# Gavish and Donoho (2014): the threshold is lambda(beta) / sqrt(mu(beta)) times the
# median singular value, where mu is the median of the Marchenko-Pastur law.
hard_threshold_count <- function(sdev, long_side) {
  beta <- length(sdev) / long_side
  lambda <- sqrt(2 * (beta + 1) + 8 * beta / (beta + 1 + sqrt(beta^2 + 14 * beta + 1)))
  # With x = 1 + beta - 2 sqrt(beta) cos(angle), the density is sin(angle)^2 / x.
  angle <- (seq_len(2000L) - 0.5) * pi / 2000
  support <- 1 + beta - 2 * sqrt(beta) * cos(angle)
  density <- sin(angle)^2 / support
  mu <- stats::approx((cumsum(density) - density / 2) / sum(density), support, 0.5)$y
  sum(sdev > max(lambda / sqrt(mu) * stats::median(sdev), 1e-12 * sdev[1L]))
}
