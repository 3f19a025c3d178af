test_that("bad arguments are refused by name", {
  expect_refusal(pca_fit(USArrests, centre = FALSE), "centre", "argument")
  expect_refusal(pca_fit(~., USArrests, scaled = TRUE), "scaled", "argument")
  expect_refusal(pca_fit(USArrests, method = "qr"), '"eigen"', "argument")
  expect_refusal(pca_fit(USArrests, rank. = 0), "rank", "argument")
  expect_refusal(pca_fit(USArrests, tol = -1), "tol", "argument")
  expect_refusal(pca_fit(USArrests, retx = NA), "retx", "argument")
  expect_refusal(pca_fit(USArrests, center = 1:3), "`center` must have 4 values, not 3", "names")
  expect_refusal(pca_fit(USArrests, center = c(1, NA, 1, 1)), "Assault", "value")
  expect_refusal(pca_fit(USArrests, scale. = c(1, 1, 0, 1)), "UrbanPop", "value")
  expect_refusal(with_threads(0, pca_fit(USArrests)), "loadstone.threads", "argument")
})

test_that("a problem beyond LAPACK's workspace is refused before allocating", {
  skip_if_not_installed("Matrix")
  huge <- Matrix::sparseMatrix(1:6, 1:6, x = 1, dims = c(70000, 70000))
  expect_refusal(pca_fit(huge), "70000.*32-bit", "size")
  expect_refusal(pca_cov(huge), "70000.*32-bit", "size")
})
