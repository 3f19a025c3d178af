expect_svd_accuracy <- function(x, sdev, label, ...) {
  fit <- pca_fit(x, ...)
  expect_within(fit$sdev, c(sdev, numeric(min(dim(x)) - length(sdev))), 1e-12 * sdev[1], label)
  expect_orthonormal(fit$rotation, label)
  centred <- scale(x, scale = FALSE)
  expect_within(tcrossprod(fit$x, fit$rotation), centred, 1e-12 * sdev[1] * sqrt(nrow(x)), label)
  fit
}

test_that("planted spectra are recovered at any condition, on every tile and route", {
  withr::local_seed(1)
  for (shape in list(c(300, 21), c(22, 300), c(90, 89), c(2500, 70))) {
    k <- min(shape[1] - 1, shape[2])
    for (digits in c(1, 2, 3, 5, 8, 11, 14)) {
      sdev <- 10^seq(0, -digits, length.out = k)
      x <- planted(shape[1], shape[2], sdev)
      for_each_tile(function(tile) {
        for (method in c("eigen", "svd")) {
          expect_svd_accuracy(
            x,
            sdev,
            paste(tile, method, digits, toString(shape)),
            method = method
          )
        }
      })
    }
  }
})

test_that("ties, clusters, gaps and exact rank deficiency keep the accuracy", {
  withr::local_seed(2)
  spectra <- list(
    3:1,
    rep(1, 139),
    c(1, rep(1e-7, 100)),
    rep(c(1, 2e-3, 1e-9), each = 40),
    1 + 1e-13 * (130:1),
    c(1, rep(0.02, 138))
  )
  for (sdev in spectra) {
    expect_svd_accuracy(planted(400, 140, sdev), sdev, "tall")
    expect_svd_accuracy(planted(140, 400, sdev), sdev, "wide")
  }
  x <- noise(12, 5)[, rep(1:5, 8)]
  expect_svd_accuracy(x, prcomp(x)$sdev[1:5], "repeated columns")
})

test_that("tiny components keep their digits and uncorrelated scores, with or without scores", {
  withr::local_seed(3)
  sdev <- 10^c(0, -3, -6, -9, -12)
  x <- planted(100, 5, sdev)
  fit <- pca_fit(x)
  expect_within(fit$sdev / sdev, rep(1, 5), 1e-3)
  expect_within(cor(fit$x), diag(5), 1e-3)
  expect_identical(pca_fit(x, retx = FALSE, rank. = 1)$sdev, fit$sdev)
})

test_that("long runs of few distinct values do not accumulate error", {
  n <- 400000
  first <- rep(c(-0.1, 0.1), n / 2)
  for (small in c(3e-2, 3e-3, 1.1e-3)) {
    second <- rep(c(-0.1, -0.1, 0.1, 0.1), n / 4) * small
    sdev <- 0.1 * c(1, small) * sqrt(2 * n / (n - 1))
    expect_within(pca_fit(cbind(first + second, first - second))$sdev, sdev, 1e-12 * sdev[1])
  }
})

test_that("sdev scales with the unit of the data", {
  withr::local_seed(4)
  sdev <- c(5, 2, 1e-4, 1e-10)
  for (x in list(planted(60, 4, sdev), planted(5, 60, sdev))) {
    for (unit in c(1e-150, 1e-9, 1e150)) {
      for (method in c("eigen", "svd")) {
        fit <- expect_svd_accuracy(x * unit, sdev * unit, paste(unit, method), method = method)
        expect_equal(fit$total_variance / unit^2, sum(sdev^2))
      }
      expect_equal(pca_fit(x * unit, scale. = TRUE)$sdev, pca_fit(x, scale. = TRUE)$sdev)
    }
  }
})

test_that("an offset of 1e9 changes nothing", {
  skip_if_not_installed("Matrix")
  withr::local_seed(5)
  for (x in list(round(noise(301, 6) * 64) / 64, round(noise(7, 40) * 64) / 64)) {
    x <- cbind(x, x[, 1] + x[, 2])
    for (store in list(identity, as_sparse)) {
      for (scale in c(FALSE, TRUE)) {
        fit <- pca_fit(store(x + 1e9), scale. = scale)
        plain <- pca_fit(x, scale. = scale)
        expect_within(fit$sdev, plain$sdev, 1e-12)
        expect_within(fit$x, plain$x, 1e-10)
        expect_within(predict(fit, store(x + 1e9)), plain$x, 1e-10)
      }
    }
  }
})

test_that("rounding noise is constant, and tiny real variation is not", {
  withr::local_seed(6)
  shares <- prop.table(abs(noise(200, 7)), 1)
  x <- cbind(a = rnorm(200), total = Reduce(`+`, asplit(shares, 2)), tiny = rnorm(200))
  expect_gt(sd(x[, "total"]), 0)
  expect_refusal(pca_fit(x, scale. = TRUE), '"total".*constant', "value")
  x <- x[, -2]
  tiny <- x * rep(c(1, 1e-20), each = 200)
  expect_equal(pca_fit(tiny, scale. = TRUE)$sdev, prcomp(x, scale. = TRUE)$sdev)
})
