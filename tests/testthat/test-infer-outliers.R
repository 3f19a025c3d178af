test_that("T2 and Q equal their definitions, however many components the fit kept", {
  x <- as.matrix(mtcars)
  full <- pca_fit(x, scale. = TRUE)
  t2 <- unname(mahalanobis(full$x[, 1:3], FALSE, diag(full$sdev[1:3]^2)))
  q <- unname(rowSums(scale(x - fitted(full, 3), FALSE, full$scale)^2))
  for (rank in c(3, 5, 11)) {
    fit <- pca_fit(x, scale. = TRUE, rank. = rank)
    for (result in list(pca_outliers(fit, k = 3), pca_outliers(fit, x[, 11:1], k = 3))) {
      expect_equal(result$t2, t2)
      expect_equal(result$q, q)
      expect_identical(rownames(result), rownames(x))
    }
  }
  expect_gt(pca_outliers(full, x, k = 3)$t2_limit[1], pca_outliers(full, k = 3)$t2_limit[1])
  expect_refusal(pca_outliers(full, k = 12), "1 to 11", "argument")
})

test_that("a tiny Q keeps its digits, and rounding is no outlier", {
  withr::local_seed(1)
  x <- planted(60, 5, c(1, 0.5, 1e-9, 1e-9))
  q <- rowSums(prcomp(x)$x[, 3:5]^2)
  expect_within(pca_outliers(pca_fit(x, rank. = 2))$q / q, rep(1, 60), 1e-4)
  result <- pca_outliers(pca_fit(x), x, k = 4)
  expect_false(any(result$q > result$q_limit))
})

test_that("the limits flag the nominal share of clean rows, fitted and new", {
  withr::local_seed(2)
  for (shape in list(c(400, 10), c(40, 12), c(50, 200))) {
    pattern <- noise(3, shape[2]) * 3
    draw <- function() noise(shape[1], 3) %*% pattern + noise(shape[1], shape[2])
    shares <- replicate(12000 / shape[1], {
      fit <- pca_fit(draw())
      flagged <- function(r) c(mean(r$t2 > r$t2_limit), mean(r$q > r$q_limit))
      c(flagged(pca_outliers(fit, k = 3)), flagged(pca_outliers(fit, draw(), k = 3)))
    })
    expect_within(rowMeans(shares), rep(0.05, 4), 0.015)
  }
})

test_that("the Q limit holds where Jackson and Mudholkar's flags nearly every row", {
  skip_if_not_installed("pls")
  result <- pca_outliers(pca_fit(pls::gasoline$NIR[1:50, ]), k = 4)
  expect_within(sum(result$q > result$q_limit), 4, 1)
})
