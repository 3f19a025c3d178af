test_that("a matrix and its means give the fit of the data", {
  x <- as.matrix(USArrests)
  for (scale in c(FALSE, TRUE)) {
    expected <- pca_fit(x, scale. = scale)
    fits <- list(
      pca_cov(cov.wt(x), scale. = scale),
      pca_cov(cov(x), 50, center = rev(colMeans(x)), scale. = scale),
      pca_cov(cor(x)[, 4:1], 50, colMeans(x), sd = rev(apply(x, 2, sd)), scale. = scale)
    )
    for (fit in fits) {
      expect_same_fit(fit, expected)
      expect_equal(fit$n, 50)
      expect_null(fit$x)
      expect_equal(predict(fit, x), expected$x)
    }
  }
})

test_that("the eigensolver handles the matrices that are known to be hard", {
  withr::local_seed(1)
  banded <- function(diagonal, off) {
    x <- diag(diagonal)
    x[abs(row(x) - col(x)) == 1] <- rep(off, each = 2)
    x
  }
  matrices <- list(
    diag(150),
    matrix(1, 150, 150),
    0.5 + 0.5 * diag(300),
    banded(rep(2, 301), rep(-1, 300)),
    banded(abs(-100:100) + 2, rep(1, 200)),
    1 / outer(1:140, 0:139, "+"),
    diag(10^-(0:199)),
    banded(rep(abs(-10:10) + 2, 8), rep(c(rep(1, 20), 1e-10), 8)[-168]),
    crossprod(noise(800, 790))
  )
  for (x in matrices) {
    fit <- pca_cov(x)
    size <- fit$sdev[1]^2
    expect_within(fit$sdev^2, eigen(x, TRUE, only.values = TRUE)$values, 1e-13 * size)
    expect_within(x %*% fit$rotation, t(t(fit$rotation) * fit$sdev^2), 1e-13 * size)
    expect_orthonormal(fit$rotation)
  }
})

test_that("variables in very different units keep the small components", {
  x <- state.x77 * rep(c(1, 1, 1e-3, 1, 1, 1, 1, 1e3), each = 50)
  expect_within(pca_cov(cov(x))$sdev / pca_fit(x)$sdev, rep(1, 8), 1e-3)
})

test_that("predict() says what it lacks", {
  expect_refusal(predict(pca_cov(cov(USArrests)), USArrests), "means.*`center`", "value")
  expect_refusal(predict(pca_cov(cor(USArrests), center = 1:4), USArrests), "`sd`", "value")
})

test_that("impossible matrices are refused with the cell or the eigenvalue", {
  r <- cor(USArrests)
  expect_refusal(pca_cov(replace(r, 2, 0.3)), 'symmetric.*"Assault", column "Murder"', "value")
  expect_refusal(pca_cov(replace(r, c(2, 5), 1.2)), "1.2 in row", "value")
  expect_refusal(pca_cov(replace(r, c(2, 5), NA)), '"Assault", column "Murder"', "value")
  expect_refusal(pca_cov(USArrests), "50 x 4", "value")
  expect_refusal(pca_cov(cov(USArrests), sd = 1:4), "disagrees", "value")
  expect_refusal(pca_cov(diag(c(1, 0)), scale. = TRUE), ": 2 is constant", "value")
  r <- matrix(c(1, 0.8, 0.7, 0.8, 1, -0.3, 0.7, -0.3, 1), 3)
  expect_refusal(pca_cov(r), "eigenvalue -0.22", "value")
  expect_refusal(pca_cov(r * tcrossprod(c(1e6, 1, 1e-6))), "eigenvalue", "value")
})

test_that("a negative eigenvalue that rounding explains becomes zero", {
  withr::local_seed(2)
  r <- cor(noise(6, 10))
  expect_silent(pca_cov(r))
  expect_message(fit <- pca_cov(round(r, 2)), "rounding", class = "loadstone_message_rounding")
  expect_equal(fit$sdev^2, pmax(eigen(round(r, 2))$values, 0))
})

test_that("an indefinite matrix names both causes, and can be smoothed", {
  r <- matrix(c(1, 0.8, 0.7, 0.8, 1, -0.3, 0.7, -0.3, 1), 3)
  expect_refusal(pca_cov(r), "mistyped.*tetrachoric.*smooth = TRUE", "value")
  parts <- eigen(r)
  expected <- cov2cor(parts$vectors %*% (pmax(parts$values, 0) * t(parts$vectors)))
  for (units in list(1, tcrossprod(c(100, 1, 0.1)))) {
    fit <- pca_cov(r * units, smooth = TRUE)
    expect_equal(fit$rotation %*% (fit$sdev^2 * t(fit$rotation)), expected * units)
    expect_equal(fit$total_variance, sum(diag(r * units)))
  }
  expect_identical(pca_cov(Harman74.cor, smooth = TRUE), pca_cov(Harman74.cor))
})

test_that("every constant variable is named", {
  constant <- cov(cbind(USArrests, a = 1, b = 2))
  expect_refusal(pca_cov(constant, scale. = TRUE), '2 variables.*"a", "b"', "value")
})
