test_that("constant variables are all named, or dropped", {
  x <- cbind(a = 1, USArrests, b = 0, c = 2.5)
  expect_refusal(pca_fit(x, scale. = TRUE), '3 variables.*"a", "b", "c".*drop', "value")
  fit <- pca_fit(x, scale. = TRUE, constant = "drop")
  expect_same_fit(fit, pca_fit(USArrests, scale. = TRUE))
  expect_equal(c(predict(fit, unname(as.matrix(x)))), c(fit$x))
  expect_refusal(pca_fit(x[c(1, 6)], scale. = TRUE, constant = "drop"), "Every", "value")
})

test_that("numeric centres and scales mean what they do in prcomp, and go by name", {
  center <- c(Murder = 1, Assault = 100, UrbanPop = 50, Rape = 3)
  for (scale in list(TRUE, c(2, 50, 10, 7))) {
    fit <- pca_fit(USArrests, center = rev(center), scale. = scale)
    peer <- prcomp(USArrests, center = center, scale. = scale)
    expect_equal(fit$sdev, peer$sdev)
    expect_same_up_to_sign(fit$x, peer$x, 1e-11)
  }
})
