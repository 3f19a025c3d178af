test_that("the pitprops hold more adjusted variance than the elastic net finds", {
  pitprops <- as.matrix(read.csv(test_path("fixtures", "pitprops.csv"), skip = 1, row.names = 1))
  fit <- pca_sparse(pitprops, 6, c(7, 4, 4, 1, 1, 1))
  expect_equal(unname(colSums(fit$rotation != 0)), c(7, 4, 4, 1, 1, 1))
  expect_equal(fit$sdev, unname(diag(chol(t(fit$rotation) %*% pitprops %*% fit$rotation))))
  expect_gte(sum(fit$sdev^2) / fit$total_variance, 0.758)
})

test_that("a planted support is recovered from tall and wide data", {
  withr::local_seed(1)
  for (shape in list(c(400, 60), c(100, 3000))) {
    truth <- matrix(0, shape[2], 3)
    chosen <- matrix(sample(shape[2], 30), 10)
    truth[cbind(c(chosen), rep(1:3, each = 10))] <- sample(c(-1, 1), 30, TRUE)
    x <- noise(shape[1], 3) %*% (c(4, 2.5, 1.5) * t(truth)) + noise(shape[1], shape[2])
    expect_equal(unname(pca_sparse(x, 3, 10)$rotation != 0), truth != 0)
    scaled <- pca_sparse(x, 3, 10, scale. = TRUE)
    expect_equal(unname(scaled$rotation != 0), truth != 0)
    expect_identical(with_threads(1, pca_sparse(x, 3, 10, scale. = TRUE)), scaled)
  }
})

test_that("one component is the best of all the supports", {
  r <- cor(mtcars)
  for (count in c(2, 4, 7)) {
    best <- max(combn(11, count, function(i) eigen(r[i, i], TRUE, TRUE)$values[1]))
    expect_equal(pca_sparse(r, 1, count)$sdev^2, best)
  }
})

test_that("components of one size come in order of their variance", {
  withr::local_seed(2)
  x <- noise(60, 400)
  fit <- pca_sparse(x, 8, 10)
  expect_false(is.unsorted(rev(fit$sdev)))
  expect_equal(fit$sdev, abs(diag(qr.R(qr(fit$x)))) / sqrt(59), ignore_attr = TRUE)
})

test_that("with every loading allowed it is ordinary PCA", {
  fit <- pca_sparse(state.x77, 5, 8)
  expect_s3_class(fit, c("loadstone_sparse", "loadstone"), exact = TRUE)
  expect_same_fit(fit, pca_top(state.x77, 5))
  expect_equal(fit$x, pca_top(state.x77, 5)$x)
})

test_that("scores, reconstructions and distances allow for loadings at any angle", {
  fit <- pca_sparse(mtcars, 3, 7, scale. = TRUE)
  z <- scale(mtcars)[, ]
  expect_gt(max(abs(crossprod(fit$rotation) - diag(3))), 0.02)
  expect_equal(fit$x, z %*% fit$rotation)
  expect_equal(fit$sdev, abs(diag(qr.R(qr(fit$x)))) / sqrt(31), ignore_attr = TRUE)
  expect_equal(fit$score_covariance, cov(fit$x))
  expect_equal(fit$structure, cor(z, fit$x))
  expect_equal(unname(apply(predict(fit, whiten = TRUE), 2, sd)), rep(1, 3))
  for (k in 2:3) {
    left <- t(qr.resid(qr(fit$rotation[, 1:k]), t(z)))
    in_units <- left * rep(fit$scale, each = 32)
    expect_equal(residuals(fit, mtcars, k), in_units)
    expect_equal(fitted(fit, k), as.matrix(mtcars) - in_units)
    for (judged in list(pca_outliers(fit, k = k), pca_outliers(fit, mtcars, k = k))) {
      expect_equal(judged$q, unname(rowSums(left^2)))
      expect_equal(judged$t2, unname(mahalanobis(fit$x[, 1:k], 0 * 1:k, cov(fit$x[, 1:k]))))
    }
  }
})

test_that("the limits hold their rate for new rows of wide data", {
  withr::local_seed(3)
  draw <- function(n) noise(n, 200) + outer(rnorm(n), rep(c(2, 0), c(10, 190)))
  rates <- rowMeans(replicate(150, {
    judged <- pca_outliers(pca_sparse(draw(50), 1, 10), draw(100))
    c(mean(judged$t2 > judged$t2_limit), mean(judged$q > judged$q_limit))
  }))
  expect_within(rates, rep(0.055, 2), 0.025)
})

test_that("a matrix, its rows and any unit give the same loadings", {
  fit <- pca_sparse(mtcars, 4, c(5, 3, 1, 1), scale. = TRUE)
  expect_equal(pca_sparse(cor(mtcars), 4, c(5, 3, 1, 1))$rotation, fit$rotation)
  expect_same_fit(pca_sparse(cov.wt(mtcars), 4, c(5, 3, 1, 1), scale. = TRUE), fit, 1e-7)
  expect_equal(pca_sparse(cor(mtcars), 2, 3, n = 32)$n, 32)
  plain <- pca_sparse(USArrests, 2, 2)
  for (unit in c(1e-140, 1e140)) {
    expect_equal(pca_sparse(USArrests * unit, 2, 2)$sdev / unit, plain$sdev)
  }
})

test_that("bad input is named", {
  expect_refusal(pca_sparse(mtcars, 2, 12), "`nonzero`.*from 1 to 11", "argument")
  expect_refusal(pca_sparse(mtcars, 2, c(2, 0)), "`nonzero`", "argument")
  expect_refusal(pca_sparse(mtcars, 2, 1:3), "one for each component", "argument")
  expect_refusal(pca_sparse(mtcars, 2), "`nonzero`", "argument")
  expect_refusal(pca_sparse(mtcars, 12, 2), "`k`", "argument")
  expect_refusal(pca_sparse(outer(1:9, 1:4), 2, 2), "No variance is left for component 2", "value")
  expect_refusal(pca_rotate(pca_sparse(mtcars, 2, 3)), "sparse", "argument")
})
