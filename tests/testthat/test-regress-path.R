test_that("every method gives for another k what a fit with that k gives", {
  fit <- pca_regress(mpg ~ ., mtcars, 2, scale. = TRUE, weights = wt, max_k = 6)
  for (k in c(0, 1, 6)) {
    other <- pca_regress(mpg ~ ., mtcars, k, scale. = TRUE, weights = wt)
    for (method in list(coef, vcov, fitted, residuals, hatvalues, tidy, glance, logLik)) {
      expect_equal(method(fit, k = k), method(other))
    }
    expect_equal(predict(fit, mtcars, "confidence", k = k), predict(other, interval = "confidence"))
  }
  expect_refusal(coef(fit, k = 7), "max_k = 7", "argument")
  expect_identical(pca_regress(mpg ~ ., mtcars, max_k = 3)$cv$k, 0:3)
})

test_that("clipped and completed predictors are regressed on, and validated, as their scores", {
  data <- airquality[!is.na(airquality$Ozone), ]
  ids <- rep_len(1:3, nrow(data))
  for (missing in c("mean", "pairwise", "impute")) {
    args <- list(missing = missing, clip = if (missing == "mean") 1)
    regress <- function(rows, ...) {
      do.call(pca_regress, c(list(data[rows, -1], data$Ozone[rows], 2, TRUE, ...), args))
    }
    fit <- regress(TRUE, folds = ids)
    scores <- do.call(pca_fit, c(list(data[-1], scale. = TRUE, rank. = 2), args))$x
    peer <- lm(data$Ozone ~ scores)
    expect_equal(summary(fit)$components, coef(summary(peer)), ignore_attr = TRUE, tolerance = 1e-6)
    errors <- lapply(1:3, function(i) {
      predict(regress(ids != i), data[ids == i, ]) - data$Ozone[ids == i]
    })
    expect_equal(fit$cv$rmsep[3], sqrt(mean(unlist(errors)^2)), tolerance = 1e-6)
  }
  expect_equal(
    coef(pca_regress(airquality[-1], airquality$Ozone, 5, missing = "omit")),
    coef(lm(Ozone ~ ., airquality))
  )
})

test_that("one coarse predictor does not hide the others", {
  withr::local_seed(1)
  x <- noise(200, 3)
  data <- data.frame(x, time = 1.7e18 + rnorm(200) * 3000, y = rowSums(x) + rnorm(200) / 10)
  expect_within(pca_regress(y ~ ., data)$r.squared, summary(lm(y ~ ., data))$r.squared, 1e-3)
})

test_that("extreme units give the result or an error that says so", {
  x <- as.matrix(mtcars[-1])
  expected <- pca_regress(x, mtcars$mpg, 3, folds = rep(1:4, 8))
  for (units in list(c(1e-150, 1), c(1e160, 1e160), c(1, 1e-300))) {
    fit <- pca_regress(x * units[1], mtcars$mpg * units[2], 3, folds = rep(1:4, 8))
    expect_equal(tidy(fit, "components")$statistic, tidy(expected, "components")$statistic)
    expect_equal(fit$cv$rmsep / units[2], expected$cv$rmsep)
  }
  expect_refusal(pca_regress(x * 1e-308, mtcars$mpg * 1e3, 3), "too large or too small", "value")
})
