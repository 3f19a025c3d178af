test_that("the result has prcomp's fields first, then its own", {
  fit <- pca_fit(USArrests, scale = TRUE, method = "svd")
  expect_s3_class(fit, c("loadstone_fit", "loadstone", "prcomp"), exact = TRUE)
  expect_identical(names(fit)[1:8], c(names(prcomp(USArrests)), "total_variance", "n", "method"))
  expect_equal(fit[6:8], list(total_variance = 4, n = 50L, method = "svd"))
  expect_null(pca_fit(USArrests, retx = FALSE)$x)
  expect_identical(unserialize(serialize(fit, NULL)), fit)
})

test_that("a result that no memory could hold is refused before the work", {
  skip_if_not_installed("Matrix")
  x <- Matrix::sparseMatrix(1:6, 1:6, x = 1, dims = c(2e7, 20000))
  expect_refusal(pca_fit(x), "more memory.*fewer components", "size")
})
