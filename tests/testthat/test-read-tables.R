test_that("a fit is a wide table, with the variables' labels", {
  cars <- mtcars[1:3]
  attr(cars$cyl, "label") <- "Cylinders"
  fit <- pca_fit(cars)
  table <- as.data.frame(fit, matrix = "correlations", k = 2)
  expect_named(table, c("variable", "label", "PC1", "PC2"))
  expect_identical(table$label[2], "Cylinders")
  expect_equal(table$PC2, c(cor(mtcars[1:3], fit$x[, 2])))
  expect_identical(data.frame(fit)$PC3, unname(fit$rotation[, 3]))
  values <- as.data.frame(pca_top(cars, 2), matrix = "eigenvalues")
  expect_equal(values$cumulative, 100 * cumsum(fit$sdev^2)[1:2] / sum(sapply(cars, var)))
})

test_that("a summary is a table of means, standard deviations and correlations", {
  for (weights in list(rep(1, 50), 1:50)) {
    expected <- cov.wt(USArrests, weights, cor = TRUE)
    moments <- pca_moments(USArrests, weights = weights)
    expect_equal(tidy(moments)$sd, unname(sqrt(diag(expected$cov))))
    table <- as.data.frame(moments)
    expect_equal(table$mean, unname(expected$center))
    expect_equal(unname(as.matrix(table[-(1:3)])), unname(expected$cor))
  }
})
