test_that("classed columns are plain numbers before a formula sees them", {
  skip_if_not_installed("haven")
  skip_if_not_installed("bit64")
  plain <- data.frame(q1 = c(1, 2, NA, 5, 3, 4), q2 = c(2, 1, 4, 4, 5, 1))
  plain$v <- c(1, 7, 3, 9, 2, 5) * 1e8
  odd <- plain
  odd$q1 <- haven::labelled_spss(replace(plain$q1, 3, 99), c(no = 99), 99, label = "First")
  odd$v <- bit64::as.integer64(plain$v)
  formula <- ~ I(6 - q1) + q2 + I(v * 1e-9)
  fit <- pca_fit(formula, odd)
  expect_same_fit(fit, pca_fit(formula, plain))
  expect_equal(predict(fit, odd[-3, ]), fit$x)
  expect_same_fit(with(odd, pca_fit(~ I(6 - q1) + q2 + I(v * 1e-9))), fit)
  expect_same_fit(pca_fit(~ q2 + v, odd, subset = q1 > 1), pca_fit(plain[c(2, 4:6), -1]))
  expect_same_fit(pca_fit(~ q2 + v, odd, weights = q1), pca_fit(~ q2 + v, plain, weights = q1))
  for (formula in list(q1 ~ q2 + v, v ~ q2, I(6 - q1) ~ q2, I(v * 1e-9) ~ q2)) {
    left <- function(data) augment(pca_regress(formula, data, 1), newdata = data)$.resid
    expect_length(left(odd), 6)
    expect_equal(left(odd), left(plain))
  }
  expect_identical(pca_fit(odd, missing = "omit")$labels, c(q1 = "First", q2 = NA, v = NA))
})
