skip_if_not_installed("Matrix")

# Checks every route, dense and sparse, against the true values and the definition.
expect_top <- function(x, k, sdev, tolerance = 1e-10, ...) {
  for (store in list(identity, as_sparse)) {
    for (method in c("auto", "eigen", "krylov")) {
      fit <- pca_top(store(x), k, method = method, ...)
      label <- paste(method, toString(dim(x)), k)
      expect_within(fit$sdev, sdev[1:k], tolerance * sdev[1], label)
      expect_orthonormal(fit$rotation, label)
      expect_within(predict(fit, store(x)), fit$x, 1e-12 * sdev[1] * sqrt(nrow(x)), label)
      testthat::expect_lte(max(fit$residuals), 1e-6)
      if (method != "auto") testthat::expect_identical(fit$method, method)
    }
  }
  invisible(fit)
}

test_that("repeated eigenvalues are found with any multiplicity", {
  withr::local_seed(1)
  for (copies in c(5, 8, 9, 20, 41)) {
    sdev <- c(7, rep(6, copies), seq(5.5, 0.5, length.out = 149 - copies))
    for (k in copies + c(1, 4)) {
      expect_top(planted(300, 150, sdev), k, sdev)
      expect_top(planted(151, 300, sdev), k, sdev)
    }
  }
  sdev <- c(rep(6, 5), seq(5.5, 0.5, length.out = 55))
  expect_top(planted(150, 60, sdev), 5, sdev)
})

test_that("very sparse data, which iterate two vectors at a time, lose no copy", {
  withr::local_seed(10)
  for (head in list(c(3, 3), c(3, 3, 3), c(4, rep(3, 7)), c(3, 3, 2.9998), c(3, 3, 2, 2, 2, 1.5))) {
    values <- c(head, 1.4, runif(2999 - length(head)))
    x <- Matrix::sparseMatrix(sample(4000, 3000), 1:3000, x = sample(values), dims = c(4000, 3000))
    for (k in length(head) + -1:1) {
      for (y in list(x, Matrix::t(x))) {
        fit <- pca_top(y, k, center = FALSE, precision = 1e-3)
        expect_within(fit$sdev * sqrt(nrow(y) - 1), values[1:k], 1e-9)
      }
    }
  }
})

test_that("flat, clustered, steep and deficient spectra are recovered", {
  withr::local_seed(2)
  spectra <- list(
    seq(1, 0.99, length.out = 140),
    c(1 + 1e-8 * (20:1), rep(0.5, 3), 0.4 * 0.99^(1:100)),
    c(1 + 1e-5 * (12:1), 0.9 * 0.99^(1:100)),
    0.1^(0:139),
    c(3, 2, 1),
    rep(1, 140)
  )
  for (sdev in spectra) {
    for (k in c(1, 8, 25)) {
      expect_top(planted(330, 140, sdev), k, c(sdev, numeric(25)), 1e-6)
      expect_top(planted(141, 330, sdev), k, c(sdev, numeric(25)), 1e-6)
    }
  }
  expect_top(planted(120, 70, 3:1), 8, c(3:1, numeric(5)), 1e-13)
  expect_identical(pca_top(matrix(1, 200, 100), 3, method = "krylov")$sdev, numeric(3))
})

test_that("components far smaller than the first keep their digits", {
  withr::local_seed(3)
  sdev <- c(1, 1e-3, 1e-6, 1e-9, 1e-10 * 0.97^(0:95))
  for (x in list(planted(300, 100, sdev), planted(101, 300, sdev))) {
    for (method in c("auto", "krylov")) {
      expect_within(pca_top(x, 7, method = method)$sdev / sdev[1:7], rep(1, 7), 1e-5)
    }
  }
})

test_that("units, offsets, scaling and centring are handled implicitly, on every tile", {
  withr::local_seed(4)
  x <- round(noise(301, 83) * 64) / 64 * (runif(301 * 83) < 0.2)
  sdev <- prcomp(x)$sdev
  for (unit in c(1e-150, 1e-9, 1e150)) {
    expect_top(x * unit, 3, sdev * unit)
  }
  for_each_tile(function(tile) {
    expect_top(x + rep(c(1e9, 0), each = 301, length.out = length(x)), 3, sdev)
    expect_top(t(x), 11, prcomp(t(x))$sdev)
    expect_top(x, 9, prcomp(x, scale. = TRUE)$sdev, scale. = TRUE)
    expect_top(x + 1, 2, prcomp(x + 1, center = FALSE)$sdev, center = FALSE)
  })
})

test_that("residuals that are summed over pieces of the variables are the true ones", {
  withr::local_seed(1)
  x <- scale(noise(120, 20000), scale = FALSE)
  top <- function(...) pca_top(..., k = 2, precision = 0.01, method = "krylov")
  for (fit in list(top(x), top(t(x), observations = "columns"))) {
    errors <- crossprod(x, fit$x) / rep(119 * fit$sdev^2, each = 20000) - fit$rotation
    expect_within(fit$residuals / sqrt(colSums(errors^2)), c(1, 1), 1e-6)
  }
})

test_that("the residuals are the true ones, and follow `precision`", {
  withr::local_seed(5)
  x <- noise(400, 150)
  truth <- pca_fit(x, rank. = 3)
  for (precision in c(1e-3, 1e-6, 1e-11)) {
    fit <- pca_top(x, 3, precision = precision, method = "krylov")
    errors <- cov(x) %*% fit$rotation - t(t(fit$rotation) * fit$sdev^2)
    expect_within(fit$residuals, sqrt(colSums(errors^2)) / fit$sdev^2, 1e-14)
    expect_lte(max(fit$residuals), precision)
    expect_within(fit$rotation, truth$rotation, 100 * precision)
  }
})

test_that("any k works, on any shape and storage", {
  withr::local_seed(6)
  for (shape in list(c(2, 1), c(9, 1), c(3, 50), c(45, 45), c(80, 25))) {
    x <- matrix(rpois(prod(shape), 2), shape[1]) + diag(9L, shape[1], shape[2])
    for (k in unique(c(1, min(shape)))) {
      expect_top(x, k, prcomp(x)$sdev)
    }
  }
  forms <- list(
    x > 2,
    as.data.frame(x),
    methods::as(as_sparse(x), "RsparseMatrix"),
    Matrix::Diagonal(x = 1:60)
  )
  for (form in forms) {
    expect_equal(pca_top(form, 2, method = "krylov")$sdev, prcomp(as.matrix(form))$sdev[1:2])
  }
  expect_refusal(pca_top(x, 26), "`k`.*1 to 25", "argument")
  expect_refusal(pca_top(x), "`k`", "argument")
  expect_refusal(pca_top(iris, 2), "Species", "type")
  expect_refusal(pca_top(as_sparse(replace(x, 82, NA)), 2), "row 2, column 2", "value")
})

test_that("a huge, nearly empty matrix is solved", {
  x <- Matrix::sparseMatrix(1:6 * 10000, 6:1 * 9000, x = 6:1, dims = c(70000, 70000))
  fit <- pca_top(x, 7)
  expect_within(fit$sdev, c(prcomp(as.matrix(x[, 6:1 * 9000]))$sdev, 0), 1e-13)
  expect_equal(predict(fit, x), fit$x)
})

test_that("real sparse data agree with the full fit, in every method", {
  skip_if_not_installed("mlbench")
  utils::data("DNA", package = "mlbench", envir = environment())
  dense <- vapply(get("DNA")[1:180], function(column) as.numeric(column == "1"), numeric(3186))
  x <- as_sparse(dense)
  full <- pca_fit(dense, rank. = 10)
  fit <- pca_top(x, 10, method = "krylov", precision = 1e-10)
  expect_s3_class(fit, c("loadstone_top", "loadstone"), exact = TRUE)
  expect_true(pca_compare(fit, full)$same)
  expect_equal(summary(fit)$importance, summary(full)$importance[, 1:10])
  expect_equal(tidy(fit, "rotation"), tidy(full, "rotation"))
  expect_equal(glance(fit)$cumulative, glance(full)$cumulative)
  expect_equal(fitted(fit, 4), fitted(full, 4))
  expect_equal(augment(fit, newdata = x[1:5, 180:1]), augment(full)[1:5, ])
  for (rows in list(NULL, x[1:50, ])) {
    found <- lapply(list(fit, full), pca_outliers, rows, 4)
    expect_equal(found[[1]][1:2], found[[2]][1:2])
    # For new rows, the limits allow for the later eigenvalues, which pca_top() can only model.
    expect_equal(found[[1]][3:4], found[[2]][3:4], tolerance = if (is.null(rows)) 1e-6 else 0.02)
  }
})

test_that("the Q limit of a truncated fit is that of the full fit on clean data", {
  withr::local_seed(7)
  x <- noise(4000, 3) %*% noise(3, 40) + noise(4000, 40)
  for (rows in list(NULL, x[1:2, ])) {
    limit <- function(fit) pca_outliers(fit, rows, 3)$q_limit[1]
    expect_equal(limit(pca_top(x, 3)), limit(pca_fit(x)), tolerance = 0.02)
  }
})

test_that("neither the seed nor the thread count matters, on any route", {
  withr::local_seed(8)
  sparse <- Matrix::rsparsematrix(9000, 900, 0.07, rand.x = rexp)
  for (x in list(sparse, Matrix::t(sparse), noise(3000, 700), noise(500, 2500))) {
    seed <- .Random.seed
    for (method in c("auto", "krylov")) {
      fit <- function(threads) with_threads(threads, pca_top(x, 4, method = method))
      expect_identical(fit(2), fit(1))
    }
    expect_identical(.Random.seed, seed)
    sdev <- pca_fit(as.matrix(x), retx = FALSE)$sdev[1:4]
    for (method in c("auto", "krylov")) {
      expect_equal(pca_top(x, 4, method = method)$sdev, sdev)
    }
  }
})

test_that("a regression with a small k on many predictors uses the truncated solver", {
  withr::local_seed(9)
  x <- Matrix::rsparsematrix(1500, 1200, 0.01)
  y <- rnorm(1500)
  fit <- pca_regress(x, y, k = 2)
  expect_s3_class(fit$pca, "loadstone_top")
  expect_equal(predict(fit, x), unname(fitted(lm(y ~ pca_fit(x, rank. = 2)$x))))
})
