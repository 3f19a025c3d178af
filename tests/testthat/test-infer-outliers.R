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
  limit <- function(...) pca_outliers(full, ..., k = 3, limits = "normal")$t2_limit[1]
  expect_equal(limit(), 31^2 / 32 * qbeta(0.95, 1.5, 14))
  expect_equal(limit(x), 3 * (32^2 - 1) / (32 * 29) * qf(0.95, 3, 29))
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
  withr::local_seed(1)
  fit <- pca_fit(pls::gasoline$NIR[1:50, ])
  result <- pca_outliers(fit, k = 4)
  expect_identical(sum(result$q > result$q_limit), 2L)
  normal <- replicate(200, rowSums(planted(50, 45, fit$sdev[5:49])^2))
  limit <- pca_outliers(fit, k = 4, limits = "normal")$q_limit[1]
  expect_within(mean(normal > limit), 0.05, 0.01)
})

flag_rates <- function(result) with(result, c(mean(t2 > t2_limit), mean(q > q_limit)))

test_that("the limit for new rows is a quantile of exact leave-one-out distances", {
  withr::local_seed(3)
  for (p in c(8, 150)) {
    x <- noise(59, p) %*% diag(seq(3, 1, length.out = p))
    left_out <- sapply(1:59, function(i) {
      peer <- prcomp(x[-i, ], rank. = 3)
      scores <- predict(peer, x[i, , drop = FALSE])
      c(sum((scores / peer$sdev[1:3])^2), sum((x[i, ] - peer$center)^2) - sum(scores^2))
    })
    found <- pca_outliers(pca_fit(x), x[1, ], k = 3)
    expect_equal(found$q_limit, sort(left_out[2, ])[57], tolerance = 1e-6)
    expect_equal(found$t2_limit, sort(left_out[1, ])[57], tolerance = 1e-3)
  }
})

test_that("new rows keep the rate with too many or too few components, heavy tails and gaps", {
  withr::local_seed(4)
  pattern <- noise(3, 20)
  draw <- function(n = 100) noise(n, 3) %*% pattern + noise(n, 20)
  heavy <- function(n) matrix(rt(n * 20, 3), n)
  rates <- replicate(30, c(
    flag_rates(pca_outliers(pca_fit(draw()), draw(), k = 10)),
    flag_rates(pca_outliers(pca_top(draw(), 1), draw())),
    flag_rates(pca_outliers(pca_fit(heavy(200)), heavy(200), k = 2)),
    flag_rates(pca_outliers(
      pca_fit(with_holes(draw_items(300), 0.4), missing = "impute", rank. = 2),
      draw_items(200)
    ))
  ))
  expect_within(rowMeans(rates), rep(0.055, 8), 0.025)
  rates <- replicate(15, flag_rates(pca_outliers(pca_cov(cov.wt(draw())), draw(400), k = 10)))
  expect_within(rowMeans(rates), c(0.055, 0.055), 0.025)
})

test_that("gross outliers do not hide each other", {
  withr::local_seed(5)
  x <- draw_items(200, two_blocks[rep(1:12, 3), ])
  x[1:30, ] <- x[1:30, ] + 3 * noise(30, 36)
  result <- pca_outliers(pca_fit(x), k = 2)
  expect_true(all(result$q[1:30] > result$q_limit[1:30]))
  expect_within(flag_rates(result[-(1:30), ])[2], 0.05, 0.02)
})

test_that("rows of weight zero set no limit, and are judged as new", {
  withr::local_seed(6)
  x <- draw_items(500)
  result <- pca_outliers(pca_fit(x, weights = rep(1:0, c(30, 470))), k = 2)
  alone <- pca_fit(x[1:30, ])
  expected <- rbind(pca_outliers(alone, k = 2), pca_outliers(alone, x[-(1:30), ], k = 2))
  expect_equal(result, expected)
})

test_that("correlated scores are judged by their own covariance", {
  withr::local_seed(7)
  x <- draw_items(200) + rnorm(200)
  fit <- pca_sparse(x, 3, nonzero = 7)
  result <- pca_outliers(fit, k = 2)
  expect_equal(result$t2, mahalanobis(fit$x[, 1:2], FALSE, cov(fit$x[, 1:2])))
  expect_equal(result$q, colSums(qr.resid(qr(fit$rotation[, 1:2]), t(x) - fit$center)^2))
  expect_equal(pca_outliers(fit, x, k = 2)[1:2], result[1:2])
})

test_that("a fit of every component gets a sensible k, which is shown", {
  withr::local_seed(8)
  x <- draw_items(100, two_blocks[rep(1:12, 10), ])
  result <- pca_outliers(pca_fit(x))
  expect_identical(result, pca_outliers(pca_fit(x), k = 2))
  expect_output(print(result), "of 100 rows beyond a limit, with k = 2.*20 furthest")
  expect_identical(attr(pca_outliers(pca_fit(x, rank. = 7)), "k"), 7L)
  expect_identical(class(as.data.frame(result)), "data.frame")
  expect_identical(tidy(pca_outliers(pca_fit(USArrests)))$row, rownames(USArrests))
})

test_that("extreme units give the same verdicts, or the range error", {
  verdicts <- function(unit) pca_outliers(pca_fit(USArrests * unit), USArrests * unit, 2)$outlier
  for (unit in c(1e-148, 1e148)) expect_identical(verdicts(unit), verdicts(1))
  for (unit in c(1e-165, 1e160)) expect_refusal(verdicts(unit), "1e-150 and 1e150", "value")
})
