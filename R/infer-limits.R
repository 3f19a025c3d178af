# Variances and Q are squares of the data's unit, which may leave the range of a double.
check_variance_range <- function(fit) {
  if (fit$sdev[1L] > 0 && !(is.finite(fit$total_variance) && fit$sdev[1L] > 1e-154)) {
    column <- which.max(fit$column_sd)
    checked(new_failure("range", column), list(names = rownames(fit$rotation), arg = "x"))
  }
  fit
}

# The limits of `t2` and `q`, each as core_row_limits() takes it.
outlier_limits <- function(fit, k, level, is_new, limits) {
  textbook <- limits == "normal" || is.na(fit$n)
  normal <- textbook || is.null(fit[["x"]])
  if (normal && !inherits(fit, "prcomp")) {
    fail(
      "value",
      "A limit for Q needs the fitted rows' scores, or else every eigenvalue.",
      i = if (textbook) "Leave out {.arg limits}, or use {.fn pca_fit}.",
      i = if (!textbook) "Fit rows at hand with {.code retx = TRUE}, or use {.fn pca_fit}."
    )
  }
  sample <- fitted_sample(fit, k)
  found <- checked(core_outlier_limits(sample, k, level, is_new, normal))
  # A small sample says little of a far quantile, so that of normal data is the least it can be.
  if (!normal && level > 0.95 && (1 - level) * sample$n_effective < 2.5) {
    least <- checked(core_outlier_limits(sample, k, level, is_new, TRUE))
    for (name in names(found)) {
      found[[name]]$complete <- max(found[[name]]$complete, least[[name]]$complete)
    }
  }
  if (textbook) {
    found$t2$complete <- hotelling_limit(k, fit$n_effective %||% fit$n, level, is_new)
  }
  found$q$complete <- max(found$q$complete, 1e-22 * fit$total_variance)
  found
}

# Tracy, Young and Mason (1992).
hotelling_limit <- function(k, n, level, is_new) {
  n <- max(n, k + 2)
  if (is.na(n)) {
    stats::qchisq(level, k)
  } else if (is_new) {
    k * (n^2 - 1) / (n * (n - k)) * stats::qf(level, k, n - k)
  } else {
    (n - 1)^2 / n * stats::qbeta(level, k / 2, (n - k - 1) / 2)
  }
}

# What the core needs of a fit to find its limits; see bind_outliers.cpp.
fitted_sample <- function(fit, k) {
  p <- nrow(fit$rotation)
  n <- if (is.na(fit$n)) 1e9 else fit$n
  sample <- list(
    sdev = fit$sdev,
    has_all_values = inherits(fit, "prcomp"),
    rest = 0,
    n = n,
    n_effective = if (is.na(fit$n)) n else max(fit$n_effective %||% n, 3),
    centred = !isFALSE(fit$center),
    standardized = !isFALSE(fit$scale) && abs(fit$total_variance / p - 1) < 1e-8,
    binomial_means = if (is_binomial(fit)) unname(fit$center),
    rotation = fit$rotation,
    scores = fit[["x"]] %||% matrix(0, 0L, 0L)
  )
  if (!is.null(fit[["x"]])) {
    sample$distances <- fit$distance
    sample$weights <- sample_weights(fit)
    sample$gap_shares <- fit$imputation$gaps / p
  }
  if (!is.null(fit$score_covariance) && !is.null(fit[["x"]])) {
    axes <- score_axes(fit, k)
    sample$sdev <- axes$sdev
    sample$scores <- turn_scores(fit$x, axes$map)
    sample$distances <- fitted_distances(fit, k)
    # Few loadings cannot turn towards a row's own residual, as ordinary ones do.
    sample$has_all_values <- !is.null(fit$structure)
  }
  if (!sample$has_all_values) {
    # A floor, in case a small rest is lost in the subtraction.
    sample$rest <- max((fit$total_variance - sum(sample$sdev^2)) / sample$sdev[1L]^2, 1e-20)
  }
  sample
}

is_binomial <- function(fit) {
  is.numeric(fit$center) &&
    is.numeric(fit$scale) &&
    isTRUE(all(abs(fit$center * (2 - fit$center) / (2 * fit$scale^2) - 1) < 1e-8))
}

# NULL if they are equal. The rows that a robust fit set aside have none.
sample_weights <- function(fit) {
  if (is.null(fit[["kept"]])) fit$weights else (fit$weights %||% 1) * unname(fit$kept)
}

# The `map` from the first k scores to uncorrelated coordinates, and the `sdev` of those.
score_axes <- function(fit, k) {
  kept <- seq_len(k)
  if (is.null(fit$score_covariance)) {
    return(list(map = diag(k), sdev = fit$sdev[kept]))
  }
  basis <- orthonormal_map(fit, k)
  turned <- turn_scores(t(turn_scores(fit$score_covariance[kept, , drop = FALSE], basis)), basis)
  axes <- checked(core_covariance(turned, k))
  list(map = turn_scores(basis, axes$vectors), sdev = sqrt(axes$values))
}

# From the first k scores to coordinates in an orthonormal basis of their loadings.
orthonormal_map <- function(fit, k) {
  span <- loading_span(fit, k)
  turn_scores(t(span$dual), span$basis)
}

# The leading scores times a matrix.
turn_scores <- function(scores, map) {
  if (nrow(scores) == 0L) {
    return(matrix(0, 0L, ncol(map)))
  }
  checked(core_tcrossprod(scores[, seq_len(nrow(map)), drop = FALSE], t(map)))
}

# How far each fitted row is from its reconstruction by k components.
fitted_distances <- function(fit, k) {
  scores <- fit_scores(fit)
  if (!is.null(fit$structure)) {
    scores <- turn_scores(scores, orthonormal_map(fit, ncol(scores)))
  }
  checked(core_row_norms(scores, k, fit$distance))
}
