test_that("a summary shows inflation factors only where they are numbers", {
  wide <- capture.output(summary(pca_regress(t(mtcars)[, -1], t(mtcars)[, 1], 2)))
  expect_false(any(grepl("Inf|VIF|NA", wide)))
  tall <- summary(pca_regress(Employed ~ ., longley, 3, scale. = TRUE))
  expect_output(print(tall), "Std. Error +VIF.*GNP +[-0-9.e ]+1788.5.*no tests")
  expect_output(print(summary(pca_regress(Employed ~ ., longley, 6))), "Pr.* VIF")
})
