test_that("printing shows the true shares and cuts large fits", {
  expect_output(
    print(pca_fit(USArrests, scale. = TRUE, rank. = 1)),
    "4 variables in 50 rows.*0.6201"
  )
  expect_output(print(pca_fit(volcano)), "the first 25 x 8 of 61 x 61")
  expect_output(print(summary(pca_fit(USArrests, rank. = 2))), "first k=2 \\(out of 4\\)")
})
