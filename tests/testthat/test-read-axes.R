# Every kind of fit is read through the same few fields.
kinds <- function() {
  cars <- transform(mtcars[c(1:7, 10)], gear = factor(mtcars$gear))
  numbers <- cars[1:7]
  ordinal <- mtcars[c("cyl", "vs", "am", "gear", "carb")]
  list(
    top = list(pca_top(numbers, 3, scale. = TRUE), numbers),
    sparse = list(pca_sparse(numbers, 3, 4, scale. = TRUE), numbers),
    robust = list(pca_robust(numbers, 3, scale. = TRUE), numbers),
    mixed = list(pca_mixed(cars, rank. = 3), cars),
    spearman = list(pca_fit(numbers, correlation = "spearman", rank. = 3), numbers),
    polychoric = list(suppressMessages(pca_fit(ordinal, correlation = "polychoric")), ordinal)
  )
}

test_that("correlations and cosines are those of the rows, for every estimator", {
  fits <- lapply(kinds(), `[[`, 1)
  numbers <- mtcars[1:7]
  correlations <- function(fit) {
    matrix(tidy(fit, "contributions")$correlation, ncol = 3, byrow = TRUE)
  }
  expect_equal(correlations(fits$sparse), unname(cor(numbers, fits$sparse$x)))
  expect_equal(correlations(fits$spearman), unname(cor(sapply(numbers, rank), fits$spearman$x)))
  levels <- cbind(numbers, outer(mtcars$gear, 3:5, "=="))
  expect_equal(correlations(fits$mixed), unname(cor(levels, fits$mixed$x)))
  cos2 <- fits$sparse$x^2 / rowSums(scale(numbers)^2)
  expect_equal(tidy(fits$sparse, "row_contributions")$cos2, c(t(cos2)))
  robust <- tidy(fits$robust, "row_contributions")
  expect_identical(robust$contribution > 0, rep(unname(fits$robust$kept), each = 3))
  expect_lte(max(rowSums(correlations(fits$robust)^2)), 1)
})

test_that("every estimator has every table and plot", {
  withr::local_pdf(NULL)
  for (kind in kinds()) {
    fit <- kind[[1]]
    terms <- tidy(fit, "outlier_contributions", newdata = kind[[2]], k = 2)
    distances <- pca_outliers(fit, kind[[2]], k = 2)
    t2 <- mahalanobis(fit$x[, 1:2], c(0, 0), (fit$score_covariance %||% diag(fit$sdev^2))[1:2, 1:2])
    expect_equal(c(rowsum(terms$t2, terms$row, reorder = FALSE)), unname(t2))
    expect_equal(c(rowsum(terms$q, terms$row, reorder = FALSE)), distances$q)
    expect_equal(
      pca_associate(fit, mtcars["qsec"], 2)$correlation,
      c(cor(mtcars$qsec, fit$x[, 1:2]))
    )
    expect_identical(pca_associate(fit, kind[[2]], 1)$p_value, rep(NA_real_, length(kind[[2]])))
    for (type in c("circle", "loadings", "contributions", "scree")) {
      expect_silent(plot(fit, type = type))
    }
    expect_silent(plot(fit, type = "biplot", data = mtcars, colour = "am", newdata = kind[[2]]))
    expect_silent(plot(fit, type = "outlier_contributions", newdata = kind[[2]][1, ], k = 2))
  }
})
