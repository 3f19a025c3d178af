test_that("formulas give what prcomp gives", {
  formulas <- list(
    ~.,
    ~ . - Day - Month,
    ~ Wind + Ozone + Temp,
    ~ log(Ozone) + Wind * Temp,
    ~ poly(Wind, 2) + Temp - 1
  )
  for (formula in formulas) {
    for (action in list(na.omit, na.exclude)) {
      fit <- pca_fit(formula, airquality, subset = Month > 5, na.action = action, scale. = TRUE)
      peer <- prcomp(formula, airquality, subset = Month > 5, na.action = action, scale. = TRUE)
      expect_equal(fit$sdev, peer$sdev)
      expect_equal(abs(fit$rotation), abs(peer$rotation))
      expect_equal(abs(fit$x), abs(peer$x))
      expect_identical(fit$na.action, peer$na.action)
    }
  }
})

test_that("predict() repeats the transformations of the fit", {
  fit <- pca_fit(~ poly(wt, 2) + log(hp) + I(am == 1) + scale(qsec), mtcars)
  expect_equal(predict(fit, mtcars[5:3, ]), fit$x[5:3, ])
  expect_refusal(predict(fit, mtcars[-4]), '"hp"', "names")
})

test_that("odd names keep their spelling", {
  data <- setNames(USArrests, c("a b", "1st", "x+y", "z"))
  fit <- pca_fit(~ `a b` + `x+y` + log(z), data)
  expect_identical(rownames(fit$rotation), c("a b", "x+y", "log(z)"))
  expect_equal(predict(fit, data), fit$x)
})

test_that("bad formulas are refused", {
  expect_refusal(pca_fit(mpg ~ ., mtcars), "no response", "argument")
  expect_refusal(pca_fit(~ log(Petal.Width) + Species, iris), "Species", "type")
  expect_refusal(pca_fit(~ wt + weight, mtcars), "weight", "names")
  expect_refusal(pca_fit(~., airquality, na.action = na.fail), 'row 5, column "Ozone"', "value")
  expect_equal(pca_fit(~ . - Species, iris)$sdev, prcomp(iris[1:4])$sdev)
})
