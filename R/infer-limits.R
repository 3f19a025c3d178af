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
