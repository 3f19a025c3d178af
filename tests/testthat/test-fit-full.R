expect_like_prcomp <- function(x, stored, label, center, scale, rank, method) {
  fit <- pca_fit(stored, center = center, scale. = scale, rank. = rank, method = method)
  peer <- prcomp(x, center = center, scale. = scale, rank. = rank)
  size <- peer$sdev[1]
  real <- which(peer$sdev[seq_len(ncol(peer$x))] > 1e-8 * size)
  testthat::expect_identical(lapply(fit[1:5], attributes), lapply(peer, attributes), label = label)
  expect_within(fit$sdev, peer$sdev, 1e-12 * size, label)
  expect_within(c(fit$center, fit$scale), c(peer$center, peer$scale), 1e-13, label)
  expect_same_up_to_sign(fit$x, peer$x, 1e-9 * size, label)
  expect_same_up_to_sign(fit$rotation[, real, drop = FALSE], peer$rotation[, real], 1e-9, label)
  expect_orthonormal(fit$rotation, label)
  expect_within(fit$total_variance, sum(peer$sdev^2), 1e-12 * fit$total_variance, label)
}

test_that("fits agree with prcomp over route, shape, rank, centring, scaling and storage", {
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  shapes <- list(
    c(2, 1),
    c(3, 2),
    c(37, 5),
    c(261, 13),
    c(25, 25),
    c(11, 70),
    c(70, 259),
    c(600, 97)
  )
  storage <- list(matrix = identity, frame = as.data.frame, sparse = as_sparse)
  grid <- expand.grid(
    shape = seq_along(shapes),
    center = c(TRUE, FALSE),
    scale = c(TRUE, FALSE),
    method = c("auto", "eigen", "svd"),
    stringsAsFactors = FALSE
  )
  for_each_tile(function(tile) {
    for (i in seq_len(nrow(grid))) {
      case <- grid[i, ]
      shape <- shapes[[case$shape]]
      x <- named(noise(shape[1], shape[2]) + 2)
      x[-(1:2), ] <- x[-(1:2), ] * (runif((shape[1] - 2) * shape[2]) < 0.6)
      form <- sample(names(storage), 1)
      rank <- sample(list(NULL, 1, 3), 1)[[1]]
      label <- paste(tile, form, toString(case))
      expect_like_prcomp(x, storage[[form]](x), label, case$center, case$scale, rank, case$method)
    }
  })
})

test_that("rank. and tol cut the vectors but never sdev or the total", {
  withr::local_seed(2)
  x <- noise(80, 25)
  for (center in c(TRUE, FALSE)) {
    fit <- pca_fit(x, center = center, rank. = 2)
    peer <- prcomp(x, center = center)
    expect_equal(fit$sdev, peer$sdev)
    expect_equal(glance(fit)$cumulative, sum(peer$sdev[1:2]^2) / sum(peer$sdev^2))
  }
  for (tol in c(0, 0.1, 0.5, 1)) {
    expect_identical(
      dim(pca_fit(USArrests, tol = tol)$x),
      c(50L, sum(prcomp(USArrests)$sdev / 83.7324 > tol + 1e-6))
    )
  }
  expect_identical(dim(pca_fit(x, rank. = 1e10)$rotation), c(25L, 25L))
})

test_that("signs follow one rule, also when loadings tie", {
  withr::local_seed(4)
  for (x in list(noise(50, 9), noise(9, 50))) {
    expect_true(all(apply(pca_fit(x)$rotation, 2, function(v) v[which.max(abs(v))] > 0)))
  }
  x <- noise(30, 2) %*% matrix(c(1, 0, 1, 2), 2)
  for (i in 1:20) {
    fit <- pca_fit(x[sample(30), ], scale. = TRUE, method = c("eigen", "svd")[i %% 2 + 1])
    expect_equal(unname(fit$rotation), matrix(c(1, 1, 1, -1), 2) / sqrt(2))
  }
})

test_that("the smallest shapes stay matrices", {
  expect_identical(dim(pca_fit(USArrests[1])$rotation), c(1L, 1L))
  expect_equal(pca_fit(c(1, 2, 6))$x, cbind(PC1 = c(-2, -1, 3)))
  expect_equal(pca_fit(cbind(3, 4), center = FALSE)$sdev, 5)
  expect_identical(pca_fit(matrix(2.5, 4, 3))$sdev, numeric(3))
  expect_orthonormal(pca_fit(matrix(0, 3, 7))$rotation)
})

test_that("a fit leaves the input and the random seed alone", {
  withr::local_seed(5)
  x <- noise(20, 50)
  before <- list(x + 0, .Random.seed)
  pca_fit(x, scale. = TRUE)
  expect_identical(list(x, .Random.seed), before)
})

test_that("threshold keeps the fewest components that hold the share", {
  shares <- cumsum(prcomp(mtcars, scale. = TRUE)$sdev^2) / 11
  for (threshold in c(0.1, shares[3], 0.95, 1)) {
    fit <- pca_fit(mtcars, scale. = TRUE, threshold = threshold)
    expect_identical(dim(fit$x), c(32L, which.max(shares >= threshold - 1e-13)))
  }
  expect_length(fit$sdev, 11)
  expect_refusal(pca_fit(mtcars, threshold = 95), "threshold", "argument")
  expect_identical(pca_fit(mtcars, retx = 1)$x, pca_fit(mtcars)$x)
})
