skip_if_not_installed("Matrix")

# Counts with a few strong columns, and enough entries for the packed copy.
counts <- function(n, p, density) {
  x <- matrix(rpois(n * p, 2) * (runif(n * p) < density), n)
  x * rep(c(20:9, rep(1, p - 12)), each = n)
}

expect_leading <- function(fit, x, label) {
  k <- ncol(fit$rotation)
  centred <- scale(x, scale = FALSE)
  values <- eigen(crossprod(centred), TRUE, only.values = TRUE)$values / (nrow(x) - 1)
  expect_within(fit$sdev, sqrt(values[1:k]), 1e-10 * fit$sdev[1], label)
  expect_within(fit$x, centred %*% fit$rotation, 1e-11 * fit$sdev[1], label)
  left <- sqrt(rowSums((centred - tcrossprod(fit$x, fit$rotation))^2))
  expect_within(fit$distance, left, 1e-9 * fit$sdev[1], label)
}

test_that("the sparse kernels, packed and not, are right at every width and either way up", {
  withr::local_seed(1)
  for (x in list(counts(4001, 303, 0.52), counts(1500, 101, 0.2))) {
    x[700:1400, 5] <- 0
    stored <- as_sparse(x)
    turned <- Matrix::t(stored)
    for_each_tile(function(tile) {
      expect_leading(pca_top(stored, 11, method = "krylov"), x, tile)
      expect_leading(pca_top(turned, 11, method = "krylov", observations = "columns"), x, tile)
    })
  }
})

test_that("narrow dense products are right for each number of vectors, at every width", {
  withr::local_seed(2)
  for (x in list(noise(437, 41) + 1e3, noise(43, 801) + 1e3)) {
    peer <- prcomp(x, scale. = TRUE)
    for_each_tile(function(tile) {
      for (k in c(1, 3, 7, 8, 15, 16, 17)) {
        fit <- pca_top(x, k, scale. = TRUE, method = "krylov", precision = 1e-11)
        expect_same_up_to_sign(fit$x, peer$x[, 1:k, drop = FALSE], 1e-7, paste(tile, k))
      }
    })
  }
})

test_that("the kernels of rotations are right at every width", {
  withr::local_seed(3)
  fit <- pca_fit(noise(200, 4) %*% noise(4, 37) + noise(200, 37), scale. = TRUE)
  peer <- varimax(fit$rotation[, 1:4] %*% diag(fit$sdev[1:4]), eps = 1e-14)$loadings
  for_each_tile(function(tile) {
    loadings <- unclass(pca_rotate(fit, 4)$loadings)
    expect_within(sort(abs(loadings)), sort(abs(peer)), 1e-5, tile)
  })
})

test_that("1, 3 and 16 threads give the same bits on every route", {
  skip_on_cran()
  withr::local_seed(4)
  square <- noise(760, 730)
  tall <- noise(9000, 260)
  sparse <- as_sparse(counts(12000, 200, 0.3))
  calls <- alist(
    pca_fit(square),
    pca_fit(square * rep(c(1e6, rep(1, 729)), each = 760), rank. = 3),
    pca_fit(tall * rep(10^seq(0, 9, length.out = 260), each = 9000)),
    pca_fit(tall[1:2000, ], method = "svd"),
    pca_fit(t(tall[1:2000, ])),
    pca_top(tall, 10, method = "krylov", precision = 1e-2),
    pca_top(t(tall), 3, method = "krylov", precision = 1e-2),
    pca_top(sparse, 12, method = "krylov"),
    pca_top(Matrix::t(sparse), 12, method = "krylov"),
    pca_fit(sparse, rank. = 5)
  )
  for (call in calls) {
    one <- with_threads(1, eval(call))
    expect_identical(with_threads(3, eval(call)), one)
    expect_identical(with_threads(16, eval(call)), one)
  }
})

test_that("millions of weights add up without extended precision", {
  # Equal terms round the same way each time, so a plain sum in doubles is off by 1e-11.
  n <- 4e6
  x <- cbind(rep(c(-0.1, 0.1), n / 2), rep(c(-0.03, -0.03, 0.03, 0.03), n / 4)) + 0.7
  fit <- pca_fit(x, weights = rep(c(0.1, 0.3), each = n / 2), retx = FALSE)
  expect_within(fit$sdev, c(0.1, 0.03) / sqrt(1 - 1.25 / n), 1e-14)
  expect_within(fit$center, c(0.7, 0.7), 1e-14)
  expect_equal(fit$n_effective, n / 1.25, tolerance = 1e-13)
})

test_that("centring, capping and weighting entry by entry are right at every width", {
  withr::local_seed(5)
  x <- noise(203, 37) + 1e6
  x[sample(length(x), 9)] <- NA
  weights <- runif(203)
  fill <- function(v) replace(v, is.na(v), weighted.mean(v, weights, na.rm = TRUE))
  filled <- apply(x - 1e6, 2L, fill)
  capped <- pmin(pmax(sweep(filled, 2L, cov.wt(filled, weights)$center), -1.5), 1.5)
  sdev <- sqrt(eigen(cov.wt(capped, weights, center = FALSE)$cov)$values)
  for_each_tile(function(tile) {
    fit <- function(x, ...) pca_fit(x, weights = weights, clip = 1.5, missing = "mean", ...)
    expect_within(fit(x)$sdev, sdev, 1e-9, tile)
    expect_within(fit(t(x), observations = "columns")$sdev, sdev, 1e-9, tile)
  })
})
