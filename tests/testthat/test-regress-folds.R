test_that("the default k is 1 for the schools on every seed, and 0 for most noise", {
  withr::local_seed(1)
  chosen <- replicate(200, pca_regress(noise(70, 3), rnorm(70))$k)
  expect_gte(mean(chosen == 0), 0.9)
  folder <- Sys.getenv("LOADSTONE_DATA")
  data <- if (nzchar(folder)) {
    read.csv(file.path(folder, "equal-education-opportunity.csv"), fileEncoding = "UTF-8-BOM")
  } else {
    as.data.frame(rows_with(schools()))
  }
  chosen <- replicate(200, pca_regress(achievement ~ ., data, scale. = TRUE)$k)
  expect_identical(unique(chosen), 1L)
})

test_that("folds are dealt at random, in runs or in turn", {
  rmsep <- function(...) pca_regress(mpg ~ ., mtcars, ...)$cv$rmsep
  expect_identical(rmsep(folds = "consecutive"), rmsep(folds = sort(rep_len(1:10, 32))))
  expect_identical(rmsep(folds = 3, fold_order = "interleaved"), rmsep(folds = rep_len(1:3, 32)))
  expect_refusal(rmsep(folds = "loo", fold_order = "consecutive"), "no effect", "argument")
})

test_that("a sparse regression beyond any full decomposition is validated and resampled", {
  skip_if_not_installed("Matrix")
  withr::local_seed(2)
  n <- 30000
  signal <- Matrix::rsparsematrix(n, 2, 0.05) %*% (Matrix::rsparsematrix(2, n, 0.001) * 1:2)
  x <- signal + Matrix::rsparsematrix(n, n, nnz = 60000) / 10
  y <- pca_top(x, 2)$x[, 2] + rnorm(n) / 100
  ids <- rep_len(1:3, n)
  fit <- pca_regress(x, y, 2, folds = ids)
  errors <- lapply(1:3, function(i) {
    predict(pca_regress(x[ids != i, ], y[ids != i], 2), x[ids == i, ]) - y[ids == i]
  })
  expect_equal(fit$cv$rmsep[3], sqrt(mean(unlist(errors)^2)), tolerance = 1e-5)
  boot <- pca_boot(x, 2, times = 3)
  expect_equal(boot$eigenvalues$estimate, fit$pca$sdev^2)
  expect_identical(boot$degenerate, 0L)
})
