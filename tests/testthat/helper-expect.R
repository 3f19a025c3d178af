expect_within <- function(actual, expected, tolerance, label = NULL) {
  testthat::expect_identical(length(actual), length(expected))
  testthat::expect_lte(max(abs(actual - expected)), tolerance, label = label)
}

expect_same_up_to_sign <- function(actual, expected, tolerance, label = NULL) {
  signs <- ifelse(colSums(actual * expected) < 0, -1, 1)
  expect_within(actual * rep(signs, each = nrow(actual)), expected, tolerance, label)
}

expect_orthonormal <- function(v, label = NULL) {
  expect_within(crossprod(v), diag(ncol(v)), 1e-12, label)
}

expect_refusal <- function(code, pattern, kind) {
  error <- testthat::expect_error(code, class = paste0("loadstone_error_", kind))
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(error)), pattern)
}

expect_same_fit <- function(actual, expected, tolerance = 1e-10) {
  fields <- c("sdev", "rotation", "center", "scale", "total_variance")
  testthat::expect_equal(unclass(actual)[fields], unclass(expected)[fields], tolerance = tolerance)
}

# `open()` must give a source of the rows of `data`.
expect_fit_of_rows <- function(open, data) {
  for (scale in c(FALSE, TRUE)) {
    fit <- pca_fit(open(), scale. = scale)
    expected <- pca_fit(data, scale. = scale)
    expect_within(fit$sdev, expected$sdev, 1e-13 * expected$sdev[1])
    expect_within(fit$sdev / expected$sdev, rep(1, ncol(data)), 1e-5)
    expect_within(predict(fit, data), expected$x, 1e-9)
    testthat::expect_equal(fit$n, nrow(data))
  }
}
