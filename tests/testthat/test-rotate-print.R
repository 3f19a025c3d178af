fit <- pca_fit(mtcars, scale. = TRUE)
rotated <- pca_rotate(fit, 3, "oblimin")

test_that("loadings in the variables' units are all printed", {
  unscaled <- pca_rotate(pca_fit(USArrests), 2)
  printed <- paste(capture.output(unscaled), collapse = "\n")
  for (value in sprintf("%.2f", unscaled$loadings)) {
    expect_match(printed, value, fixed = TRUE)
  }
  expect_output(print(unscaled, cutoff = 0.3), "under 0.3 standard deviations")
  expect_output(print(pca_rotate(pca_fit(USArrests * 1e-6), 2)), "[1-9][.][0-9]+e-05")
  expect_output(print(rotated, max_rows = 4), "and 7 more variables")
})
