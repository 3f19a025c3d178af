# Calls `property(x, fit, scale)` on random tall and wide tables, where `fit(x)` finds
# their first three components by one of the four routes.
for_random_fits <- function(seed, property) {
  withr::local_seed(seed)
  routes <- list(
    function(x, ...) pca_fit(x, rank. = 3, method = "eigen", ...),
    function(x, ...) pca_fit(x, rank. = 3, method = "svd", ...),
    function(x, ...) pca_top(x, 3, precision = 1e-12, ...),
    function(x, ...) pca_top(x, 3, precision = 1e-12, method = "krylov", ...)
  )
  for (route in rep(routes, 4)) {
    shape <- round(exp(runif(2, log(8), log(300))))
    x <- named(round(8 * noise(shape[1], 4) %*% noise(4, shape[2]) + noise(shape[1], shape[2])))
    scale <- runif(1) < 0.5
    property(x, function(x) route(x, scale. = scale), scale)
  }
}

expect_components <- function(fit, sdev, rotation, scores) {
  expect_within(fit$sdev[1:3], sdev[1:3], 1e-12 * sdev[1])
  expect_within(fit$rotation, rotation, 1e-9)
  expect_within(fit$x, scores, 1e-8 * sdev[1])
}

test_that("permuting rows permutes the scores, and permuting columns the loadings", {
  for_random_fits(1, function(x, fit, scale) {
    rows <- sample(nrow(x))
    columns <- sample(ncol(x))
    base <- fit(x)
    expect_components(fit(x[rows, columns]), base$sdev, base$rotation[columns, ], base$x[rows, ])
  })
})

test_that("a shift moves only the centre", {
  for_random_fits(2, function(x, fit, scale) {
    shift <- round(rnorm(ncol(x)) * 10^runif(ncol(x), 0, 12))
    base <- fit(x)
    shifted <- fit(x + rep(shift, each = nrow(x)))
    expect_components(shifted, base$sdev, base$rotation, base$x)
    expect_equal(shifted$center, base$center + shift)
  })
})

test_that("a common unit scales the result, and under scaling no unit matters", {
  for_random_fits(3, function(x, fit, scale) {
    units <- 10^runif(if (scale) ncol(x) else 1, -100, 100)
    growth <- if (scale) 1 else units
    base <- fit(x)
    rescaled <- fit(-x * rep(units, each = nrow(x)))
    expect_components(rescaled, base$sdev * growth, base$rotation, -base$x * growth)
  })
})

test_that("storage changes nothing beyond rounding, and the thread count not a bit", {
  skip_if_not_installed("Matrix")
  for_random_fits(4, function(x, fit, scale) {
    base <- with_threads(1, fit(x))
    expect_identical(with_threads(2, fit(x)), base)
    for (stored in list(`storage.mode<-`(x, "integer"), as.data.frame(x), as_sparse(x))) {
      expect_components(fit(stored), base$sdev, base$rotation, base$x)
    }
  })
})

test_that("summaries of any split, merged in any order, give the fit of the whole", {
  for_random_fits(5, function(x, fit, scale) {
    parts <- lapply(split(seq_len(nrow(x)), sample(5, nrow(x), TRUE)), function(rows) {
      pca_moments(x[rows, sample(ncol(x)), drop = FALSE])
    })
    merged <- pca_fit(Reduce(c, sample(parts), right = TRUE), scale. = scale, rank. = 3)
    merged$x <- predict(merged, x)
    base <- fit(x)
    expect_components(merged, base$sdev, base$rotation[rownames(merged$rotation), ], base$x)
  })
})

test_that("repeating every row changes only the divisor", {
  for_random_fits(6, function(x, fit, scale) {
    n <- nrow(x)
    divisors <- sqrt(2 * (n - 1) / (2 * n - 1))
    base <- fit(x)
    scores <- rbind(base$x, base$x) / if (scale) divisors else 1
    sdev <- base$sdev * if (scale) 1 else divisors
    expect_components(fit(rbind(x, x)), sdev, base$rotation, scores)
  })
})

test_that("a scaled regression follows the units of its variables, in any row order", {
  withr::local_seed(7)
  for (shape in list(c(40, 5), c(23, 60), c(301, 17))) {
    x <- named(noise(shape[1], shape[2]))
    y <- x[, 1] + rnorm(shape[1])
    units <- 10^runif(shape[2], -6, 6)
    rows <- sample(shape[1])
    folds <- rep_len(1:4, shape[1])
    base <- pca_regress(x, y, 3, scale. = TRUE, folds = folds)
    changed <- t(t(x[rows, ] + 5) * units)
    moved <- pca_regress(changed, 100 * y[rows], 3, scale. = TRUE, folds = folds[rows])
    expect_equal(coef(moved)[-1] * units, 100 * coef(base)[-1])
    expect_equal(moved$cv$rmsep, 100 * base$cv$rmsep)
  }
})
