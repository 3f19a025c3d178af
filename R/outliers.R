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
#' @param newdata Rows as for [predict.loadstone()], or `NULL` for the fitted rows.
#' @param k A whole number of components; by default, all in the fit.
#' @param level A number between 0 and 1: the share of clean rows within each limit.
#' @return A data frame with a row for each observation: `t2`, `q`, `t2_limit`,
#'   `q_limit`, and `outlier`, which is `TRUE` if either limit is exceeded.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' result <- pca_outliers(fit, k = 2, level = 0.99)
#' result[result$outlier, ]
#' plot(result)
#' @export
pca_outliers <- function(fit, newdata = NULL, k, level = 0.95) {
  check_class(fit, "loadstone", "fit", "a fit from this package")
  check_share(level, "level")
  most <- min(fit_rank(fit), fit$n - 2, na.rm = TRUE)
  k <- if (missing(k)) most else k
  kept <- seq_len(check_count(k, "k", max = most, limit = "the components with a variance to test"))
  is_new <- !is.null(newdata)
  if (is_new) {
    table <- new_rows(fit, newdata)
    scores <- project(fit, table, fit$rotation[, kept, drop = FALSE])
    q <- distances(fit, table, scores)^2
  } else {
    scores <- fit_scores(fit)
    q <- fitted_q(fit, k)
  }
  t2 <- drop(scores^2 %*% c(1 / fit$sdev[kept]^2, numeric(ncol(scores) - k)))
  t2_limit <- t2_limit(k, fit$n, level, is_new)
  q_limit <- q_limit(fit, k, level, is_new)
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

# Tracy, Young and Mason (1992).
t2_limit <- function(k, n, level, is_new) {
  if (is.na(n)) {
    stats::qchisq(level, k)
  } else if (is_new) {
    k * (n^2 - 1) / (n * (n - as.double(k))) * stats::qf(level, k, n - k)
  } else {
    (n - 1)^2 / n * stats::qbeta(level, k / 2, (n - k - 1) / 2)
  }
}

q_limit <- function(fit, k, level, is_new) {
  unit <- fit$sdev[1L]^2
  n <- if (is.na(fit$n)) 1e12 else as.double(fit$n)
  rest <- (fit$sdev[-seq_len(k)] / fit$sdev[1L])^2
  observed <- if (inherits(fit, "loadstone_top")) fitted_q(fit, k) / unit
  theta_1 <- if (is.null(observed)) sum(rest) else sum(observed) / (n - 1)
  rounding <- 1e-22 * fit$total_variance
  if (theta_1 * unit <= rounding) {
    return(rounding)
  }
  moments <- if (is.null(observed)) fitted_q_moments(rest, n) else observed_q_moments(observed)
  if (is_new) {
    # The variance of a fitted row's Q, solved for theta_2.
    theta_2 <- moments$sd^2 * n^2 * (n + 1) / (2 * (n - 1)^3) + theta_1^2 / (n - 1)
    moments <- new_q_moments(theta_1, theta_2, n, k, nrow(fit$rotation))
  }
  gamma_quantile(level, moments) * unit
}

# Given the sample's eigenvalues, a fitted row's Q is (n - 1)^2 / n times their
# mean under Dirichlet(1/2) weights on n - 1 dimensions, whose moments are exact.
fitted_q_moments <- function(rest, n) {
  m <- n - 1
  rest <- rest[seq_len(min(length(rest), m))]
  average <- sum(rest) / m
  central <- function(power) sum((rest - average)^power) + (m - length(rest)) * (-average)^power
  variance <- 2 * central(2) / (m * (m + 2))
  third <- 8 * central(3) / (m * (m + 2) * (m + 4))
  list(mean = average * m^2 / n, sd = sqrt(variance) * m^2 / n, skewness = third / variance^1.5)
}

# Without the remaining eigenvalues, the fitted rows must tell. The cube root of a
# chi-square is close to normal, so its median and MAD do that despite outliers.
observed_q_moments <- function(q) {
  roots <- q^(1 / 3)
  middle <- stats::median(roots)
  spread <- stats::mad(roots, middle)
  if (spread == 0) {
    spread <- stats::sd(roots)
  }
  mean <- middle^3 + 3 * middle * spread^2
  sd <- spread * sqrt(9 * middle^4 + 36 * middle^2 * spread^2 + 15 * spread^4)
  list(mean = mean, sd = sd, skewness = 2 * sd / max(mean, sd / 10))
}

# A new row's Q has mean theta_1 and variance 2 theta_2, the sums of the remaining
# eigenvalues and of their squares (Box, 1954), times 1 plus its leverage. The
# spread of sample eigenvalues inflates theta_2 by theta_1^2 / df.
new_q_moments <- function(theta_1, theta_2, n, k, p) {
  df <- n - 1 - k
  theta_2 <- max(
    (theta_2 - theta_1^2 / df) * df^2 / max((df - 1) * (df + 2), 1),
    theta_1^2 / (p - k)
  )
  inflation <- 1 + 1 / n + k / max(df - 1, 1)
  mean <- theta_1 * inflation
  sd <- sqrt(2 * theta_2 * inflation^2 + 2 * k * (theta_1 / max(df - 1, 1))^2)
  list(mean = mean * (n - 1) / df, sd = sd * (n - 1) / df, skewness = 2 * sd / mean)
}

# The quantile of the shifted gamma distribution that has these moments.
gamma_quantile <- function(level, moments) {
  if (moments$sd == 0) {
    return(moments$mean * (1 + 1e-8))
  }
  shape <- 4 / max(moments$skewness^2, 1e-8)
  direction <- if (moments$skewness < 0) -1 else 1
  deviate <- (stats::qgamma(level, shape, lower.tail = direction > 0) - shape) / sqrt(shape)
  moments$mean + direction * deviate * moments$sd
}

t2_label <- quote("Hotelling's" ~ "T"^2)

#' @export
plot.loadstone_outliers <- function(x, ...) {
  settings <- list(
    xlab = as.expression(t2_label),
    ylab = "Q",
    pch = ifelse(x$outlier, 19L, 1L),
    xlim = range(0, x$t2, x$t2_limit, na.rm = TRUE),
    ylim = range(0, x$q, x$q_limit, na.rm = TRUE)
  )
  base_plot(x$t2, x$q, settings, ...)
  graphics::abline(v = x$t2_limit[1L], h = x$q_limit[1L], lty = 2L)
  invisible(x)
}
