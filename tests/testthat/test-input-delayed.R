skip_if_not_installed("DelayedArray")
withr::local_seed(1)

# A matrix that counts the cells that are read from it, and fails after `limit` of them.
classes <- new.env()
methods::setClass("CountedSeed", list(x = "matrix", log = "environment"), where = classes)
methods::setMethod("dim", "CountedSeed", function(x) dim(x@x), classes)
methods::setMethod("dimnames", "CountedSeed", function(x) dimnames(x@x), classes)
extract_array <- DelayedArray::extract_array
chunkdim <- DelayedArray::chunkdim
methods::setMethod(extract_array, "CountedSeed", where = classes, function(x, index) {
  block <- extract_array(x@x, index)
  x@log$cells <- x@log$cells + length(block)
  x@log$largest <- max(x@log$largest, length(block))
  if (x@log$cells > x@log$limit) stop("The disk is gone.")
  block
})
methods::setMethod(chunkdim, "CountedSeed", function(x) x@log$chunk, classes)

counted <- function(x, limit = Inf, chunk = NULL) {
  log <- list2env(list(cells = 0, limit = limit, chunk = chunk))
  DelayedArray::DelayedArray(methods::new("CountedSeed", x = x, log = log))
}
reads <- function(x) DelayedArray::seed(x)@log

test_that("two passes give the fit and the scores of many observations", {
  local_blocks(3000)
  for (x in list(noise(1500, 20) %*% noise(20, 20) + 1e6, t(cell_counts(30, 1000)))) {
    x[, 4] <- 3
    for (observations in c("rows", "columns")) {
      for (f in list(function(...) pca_top(..., k = 3), pca_fit)) {
        delayed <- counted(if (observations == "rows") x else t(x))
        fit <- f(delayed, observations = observations, scale. = TRUE, constant = "drop")
        expect_same_rows(fit, f(x, scale. = TRUE, constant = "drop"))
        expect_lte(reads(delayed)$cells, 2 * length(x))
        expect_lte(reads(delayed)$largest, 3000)
      }
    }
  }
  delayed <- counted(x)
  expect_same_rows(pca_top(delayed, 3, clip = 2), pca_top(x, 3, clip = 2))
  expect_lte(reads(delayed)$cells, 3 * length(x))
  delayed <- counted(x)
  predict(pca_top(x, 3, variables = 1:10), delayed)
  expect_identical(reads(delayed)$cells, 10000)
})

test_that("wide data and chunks across the short side give the same fit", {
  local_blocks(1500)
  x <- cell_counts(40, 400) + 0
  for (chunk in list(NULL, c(1L, 400L), c(7L, 90L))) {
    for (observations in c("rows", "columns")) {
      for (method in c("eigen", "krylov")) {
        top <- function(x) {
          pca_top(x, 2, observations = observations, method = method, precision = 1e-11, clip = 3)
        }
        expect_same_rows(top(counted(x, chunk = chunk)), top(x))
      }
    }
  }
  delayed <- counted(x)
  pca_top(delayed, 2)
  expect_lte(reads(delayed)$cells, 5 * length(x))
})

test_that("blocks keep the accuracy of an SVD, on any number of threads", {
  local_blocks(20000)
  x <- noise(6000, 40) %*% (10^seq(0, -11, length.out = 40) * qr.Q(qr(noise(40, 40))))
  for (unit in c(1, 1e-140, 1e140)) {
    expected <- svd(scale(x, scale = FALSE), 0, 0)$d / sqrt(5999)
    expect_within(pca_fit(counted(x * unit))$sdev / unit, expected, 1e-12 * expected[1])
  }
  on_threads <- function(count) {
    withr::local_options(loadstone.threads = count)
    withr::local_seed(1)
    delayed <- counted(x)
    list(pca_fit(delayed), pca_fit(delayed, method = "svd"), pca_boot(delayed, 2, times = 3)$se)
  }
  expect_identical(on_threads(1), on_threads(4))
})

test_that("a block that fails gives an error and no fit, whichever thread wanted it", {
  local_blocks(2000)
  x <- noise(1000, 10)
  for (limit in c(5000, 12000)) {
    expect_refusal(pca_top(counted(x, limit), 2), "block . of 5 of `x`.*disk is gone", "value")
  }
  withr::local_options(loadstone.threads = 3)
  expect_refusal(pca_boot(counted(x, 60000), 2, times = 20), "disk is gone", "value")
  x[750, 3] <- Inf
  expect_refusal(pca_fit(counted(x)), "infinite value in row 750, column 3", "value")
  x[750, 3] <- NA
  expect_refusal(pca_fit(counted(x)), "missing value in row 750, column 3", "value")
  expect_refusal(pca_fit(DelayedArray::DelayedArray(matrix("a"))), "must hold numbers", "type")
})

test_that("HDF5 files are read, dense or sparse, with delayed operations", {
  skip_if_not_installed("HDF5Array")
  x <- cell_counts()
  expected <- pca_top(log1p(x), 3, observations = "columns", variables = 50:3, scale. = TRUE)
  files <- list(
    HDF5Array::writeHDF5Array(x, chunkdim = c(20, 20), with.dimnames = TRUE),
    HDF5Array::writeHDF5Array(as_sparse(x), chunkdim = c(60, 1), with.dimnames = TRUE)
  )
  expect_true(DelayedArray::is_sparse(files[[2]]))
  for (cells in c(2500, 1e6)) {
    local_blocks(cells)
    for (file in files) {
      fit <- pca_top(log1p(file), 3, observations = "columns", variables = 50:3, scale. = TRUE)
      expect_same_rows(fit, expected)
      expect_equal(predict(fit, log1p(file)), expected$x)
    }
  }
})
