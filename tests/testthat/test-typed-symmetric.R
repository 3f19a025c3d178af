test_that("numeric triangles, row names and mangled headers are read", {
  expected <- pca_cov(cov(state.x77))
  upper <- cov(state.x77) * upper.tri(diag(8), diag = TRUE)
  forms <- list(
    upper,
    t(upper),
    replace(upper, upper == 0, NA),
    data.frame(upper),
    data.frame(name = factor(rownames(upper)), cov(state.x77)[, 8:1], row.names = NULL),
    data.frame(number = 1:8, name = rownames(upper), unname(upper))
  )
  expect_equal(pca_cov(cbind(unname(t(upper)) / 1e10, NA))$sdev, expected$sdev / 1e5)
  for (form in forms) {
    expect_same_fit(pca_cov(form), expected)
  }
  expect_equal(pca_cov(matrix(c("12,500.5", "0", "n/a", "1,000,000"), 2))$sdev^2, c(1e6, 12500.5))
  expect_equal(pca_cov(matrix(c(NA, 0.6, NA, NA), 2))$sdev^2, c(1.6, 0.4))
  expect_equal(
    pca_cov(matrix(c("1", "- 0,6", "", "1"), 2))$rotation[, 1],
    c(1, -1) / sqrt(2),
    ignore_attr = TRUE
  )
})

test_that("the faulty cell of a full matrix is named, and rounding between mirrors is averaged", {
  full <- cor(USArrests)
  changed <- function(value, mirror) {
    full["Rape", "Assault"] <- value
    full["Assault", "Rape"] <- mirror
    full
  }
  expect_refusal(pca_cov(changed(0.3, 0.6)), 'row "Rape", column "Assault" is 0.3, .*0.6', "value")
  expect_refusal(pca_cov(changed(1.2, 1.2)), '1.2 in row "Rape", column "Assault"', "value")
  expect_equal(
    pca_cov(changed(0.6 + 2e-9, 0.6 - 2e-9))$sdev^2,
    eigen(changed(0.6, 0.6))$values,
    tolerance = 1e-13
  )
})
