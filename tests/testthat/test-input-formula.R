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

test_that("a fit holds the helpers and constants of its formula, but no data", {
  make <- function() {
    big <- as.data.frame(noise(20000, 3))
    loose <- rnorm(20000)
    power <- 2
    raise <- function(v) v^power
    list(
      pca_fit(~ raise(V1) + V2 + loose, big, retx = FALSE),
      do.call(pca_fit, list(~., data = big, retx = FALSE))
    )
  }
  fits <- make()
  expect_setequal(ls(environment(fits[[1]]$blueprint$terms)), c("power", "raise"))
  expect_lt(object.size(fits), 40000)
  row <- data.frame(V1 = 3, V2 = 1, loose = 0)
  expect_equal(
    c(predict(fits[[1]], row)),
    c((c(9, 1, 0) - fits[[1]]$center) %*% fits[[1]]$rotation)
  )
})

test_that("bad formulas are refused", {
  expect_refusal(pca_fit(mpg ~ ., mtcars), "no response", "argument")
  expect_refusal(pca_fit(~ log(Petal.Width) + Species, iris), "Species", "type")
  expect_refusal(pca_fit(~ wt + weight, mtcars), "weight", "names")
  expect_refusal(pca_fit(~., airquality, na.action = na.fail), 'row 5, column "Ozone"', "value")
  expect_equal(pca_fit(~ . - Species, iris)$sdev, prcomp(iris[1:4])$sdev)
})
