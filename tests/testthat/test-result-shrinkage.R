spread <- function(scores, fit) sqrt(colMeans(scores^2)) / fit$sdev[seq_len(ncol(scores))]

test_that("adjusted scores of held-out people have the fitted spread", {
  withr::local_seed(1)
  for (drift in c(0.006, 0.03)) {
    calls <- population_calls(600, 4000, groups = 5, drift = drift)
    for (f in list(function(...) pca_top(..., k = 4), function(...) pca_fit(..., rank. = 6))) {
      fit <- f(calls[1:200, ], scale. = "binomial", constant = "drop")
      expect_lt(max(spread(predict(fit, calls[-(1:200), ]), fit)), 0.92)
      adjusted <- predict(fit, calls[-(1:200), ], adjust = TRUE)
      expect_within(spread(adjusted, fit), rep(1, ncol(adjusted)), 0.1)
    }
  }
})

test_that("weak components of log counts, whose genes differ in noise, are right on average", {
  withr::local_seed(1)
  spreads <- replicate(4, {
    rates <- exp(rnorm(3000, -1.5, 1.8) + 0.12 * noise(3000, 5))
    x <- log1p(matrix(rnbinom(500 * 3000, mu = t(rates)[rep_len(1:5, 500), ], size = 5), 500))
    vapply(list(pca_top(x[1:300, ], 4), pca_fit(x[1:300, ])), function(fit) {
      mean(spread(predict(fit, x[-(1:300), ], k = 4, adjust = TRUE), fit))
    }, 1)
  })
  expect_within(rowMeans(spreads), c(1, 1), 0.05)
})

test_that("the shrinkage is that of the spiked model, and none for tall data", {
  # A variance of 9 beside unit noise shows as 9 (1 + g / 8), where g = p / n.
  fit <- pca_top(volcano, 1)
  fit[c("sdev", "total_variance", "n_effective")] <- list(sqrt(9 * (1 + 10 / 8)), 1e5 + 8, 1e4)
  fit[c("rotation", "column_sd")] <- list(matrix(sqrt(1e-5), 1e5, 1), rep(1, 1e5))
  expect_equal(score_shrinkage(fit), 8 / (8 + 10), tolerance = 1e-3)
  withr::local_seed(1)
  expect_within(score_shrinkage(pca_fit(noise(5000, 4) %*% diag(4:1))), rep(1, 4), 0.01)
})

test_that("adjust goes with k and whiten, and only with new rows", {
  fit <- pca_fit(volcano[1:20, ], rank. = 3)
  white <- predict(fit, volcano[21:30, ], k = 2, whiten = TRUE, adjust = TRUE)
  adjusted <- predict(fit, volcano[21:30, ], adjust = TRUE)
  expect_equal(white[, ], adjusted[, 1:2] / rep(fit$sdev[1:2], each = 10))
  expect_refusal(predict(fit, adjust = TRUE), "`adjust` has no effect", "argument")
  published <- pca_cov(cov(mtcars), center = colMeans(mtcars))
  expect_refusal(predict(published, mtcars, adjust = TRUE), "number of rows", "value")
})

test_that("absent variables count as their means in scores, and are left out of residuals", {
  x <- as.matrix(mtcars)
  filled <- x
  filled[, c(2, 5)] <- rep(colMeans(x)[c(2, 5)], each = 32)
  fits <- list(
    pca_fit(x, scale. = TRUE),
    pca_top(x, 2, center = FALSE),
    pca_sparse(x, 2, 4, scale. = TRUE)
  )
  for (fit in fits) {
    judged <- pca_outliers(fit, x[, -c(2, 5)], k = 2, absent = "mean")
    expect_equal(judged$t2, pca_outliers(fit, filled, k = 2)$t2)
    rest <- lm.fit(fit$rotation[-c(2, 5), 1:2], t(scale(x, fit$center, fit$scale))[-c(2, 5), ])
    expect_equal(judged$q, unname(colSums(rest$residuals^2)))
    expected <- residuals(fit, filled, 2)
    expected[, c(2, 5)] <- NA
    expect_equal(residuals(fit, x[, -c(2, 5)], 2, absent = "mean"), expected)
  }
})

test_that("the limit of Q allows for binomial scales, of rare variants too", {
  withr::local_seed(1)
  for (frequencies in list(runif(4000, 0.05, 0.5), 0.5 * 10^runif(4000, -2.5, 0))) {
    rates <- replicate(20, {
      calls <- matrix(rbinom(200 * 4000, 2, rep(frequencies, each = 200)), 200)
      fit <- pca_top(calls[1:120, ], 2, scale. = "binomial", constant = "drop")
      with(pca_outliers(fit, calls[-(1:120), ], k = 2), mean(q > q_limit))
    })
    expect_within(mean(rates), 0.055, 0.025)
  }
})

test_that("the limit of T2 holds where the last component of a wide fit is noise", {
  withr::local_seed(1)
  rates <- replicate(60, {
    x <- matrix(rnorm(110 * 2500), 110)
    with(pca_outliers(pca_top(x[1:60, ], 2), x[-(1:60), ], k = 2), mean(t2 > t2_limit))
  })
  expect_within(mean(rates), 0.055, 0.025)
})

test_that("the limits for new rows of wide data hold their rate", {
  withr::local_seed(1)
  rates <- replicate(8, {
    calls <- population_calls(400, 1000, groups = 4, drift = 0.03)
    fit <- pca_top(calls[1:100, ], 3)
    judged <- pca_outliers(fit, calls[-(1:100), ], k = 3)
    fewer <- pca_outliers(fit, calls[-(1:100), -(1:100)], k = 3, absent = "mean")
    with(judged, c(mean(t2 > t2_limit), mean(q > q_limit), mean(fewer$q > fewer$q_limit)))
  })
  expect_within(rowMeans(rates), rep(0.055, 3), 0.025)
})
