first_scores <- function(fit, data) augment(fit, data)$.fittedPC1

test_that("scores follow their rows by name, in any order and any part", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  expect_within(first_scores(fit, USArrests[50:1, ])[1], -0.623, 5e-4)
  for (rows in list(50:1, c(7, 3), c(2:50, 1))) {
    expect_equal(first_scores(fit, USArrests[rows, ]), unname(fit$x[rows, 1]))
    rotated <- pca_rotate(fit, 2)
    expect_equal(augment(rotated, USArrests[rows, ])$.fittedRC1, unname(rotated$x[rows, 1]))
    regression <- pca_regress(Murder ~ ., USArrests, 2)
    expect_equal(augment(regression, USArrests[rows, ])$.resid, unname(residuals(regression)[rows]))
  }
  part <- pca_fit(USArrests[-2, ])
  expect_equal(first_scores(part, USArrests), unname(append(part$x[, 1], NA, 1)))
  expect_refusal(augment(part, USArrests[1:5, ]), '"Alaska"', "names")
})

test_that("row numbers are never taken for names", {
  whole <- iris[1:4]
  filtered <- `rownames<-`(whole[-2, ], NULL)
  expect_refusal(augment(pca_fit(~., filtered), whole), "150 rows.*149", "value")
  expect_refusal(augment(pca_regress(Sepal.Width ~ ., filtered, 2), whole), "150 rows", "value")
  for (formula in list(~., ~ log(Sepal.Length) + Petal.Width)) {
    for (data in list(whole, whole[1:5, ])) {
      fit <- pca_fit(formula, data, subset = 5:1)
      expect_equal(first_scores(fit, data)[1:5], unname(predict(fit, data[1:5, ])[, 1]))
    }
    fit <- pca_fit(formula, whole, subset = 5:1)
    expect_refusal(augment(fit, whole[1:5, ]), "5 rows", "value")
  }
  fit <- pca_regress(Sepal.Width ~ ., whole[1:9, ], 1, subset = 9:1)
  expect_equal(augment(fit, whole[1:9, ])$.fitted, unname(predict(fit, whole[1:9, ])))
})

test_that("weights, groups, folds and responses go by name", {
  withr::local_seed(1)
  by_state <- function(values) setNames(values, rownames(USArrests))
  weights <- by_state(runif(50))
  y <- by_state(rnorm(50))
  group <- by_state(rep(c("a", "b"), c(20, 30)))
  run <- function(order) {
    fit <- pca_regress(USArrests, y[order], 2, folds = group[order], weights = weights[order])
    list(coef(fit), fit$cv, pca_compare_groups(USArrests, group[order], 2, times = 0)$congruence)
  }
  expect_equal(run(50:1), run(1:50))
  expect_refusal(pca_fit(USArrests, weights = c(weights[-1], Guam = 1)), '"Alabama"', "names")
})

test_that("augment() gives a valid table for any storage", {
  counts <- table(mtcars$carb, mtcars$gear)
  rows <- augment(pca_fit(counts), counts)
  expect_identical(unname(lengths(rows)), rep(6L, 7))
  expect_equal(rows[["4"]], unname(counts[, "4"]))
  fit <- pca_fit(t(USArrests), observations = "columns")
  expected <- augment(pca_fit(USArrests), USArrests)
  for (data in list(t(USArrests), as.data.frame(t(USArrests)), USArrests)) {
    expect_equal(augment(fit, data), expected)
  }
  expect_named(augment(pca_regress(mpg ~ ., mtcars, 2)), c(".rownames", ".fitted", ".resid"))
})

test_that("augment() keeps rows aligned when some were dropped", {
  complete <- complete.cases(airquality)
  expected <- replace(rep(NA, 153), complete, pca_fit(airquality[complete, ])$x[, 1])
  for (action in list(na.omit, na.exclude)) {
    expect_equal(
      augment(pca_fit(~., airquality, na.action = action), airquality)$.fittedPC1,
      expected
    )
  }
  fit <- pca_fit(~., airquality, subset = Month == 6)
  expect_identical(!is.na(augment(fit, airquality)$.fittedPC1), complete & airquality$Month == 6)
  expect_refusal(augment(pca_fit(iris[1:4]), iris[1:9, ]), "9 rows.*150", "value")
})
