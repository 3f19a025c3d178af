test_that("a formula may be named x, and brings its data to every function", {
  data <- cbind(USArrests, batch = rep(1:2, 25), w = 1:50)
  pair <- USArrests[c("Murder", "Rape")]
  expect_same_fit(pca_fit(x = ~ Murder + Rape, data = data), pca_fit(pair))
  expect_same_fit(pca_fit(x = ~ Murder + Rape, data), pca_fit(pair))
  expect_same_fit(pca_fit(formula = ~ Murder + Rape, data = data), pca_fit(pair))
  expect_same_fit(pca_top(~ Murder + Rape, data, 1, weights = w), pca_top(pair, 1, weights = 1:50))
  seeded <- function(code) withr::with_seed(1, code)
  expect_equal(
    seeded(pca_boot(~ Murder + Rape, data, scale = TRUE, times = 20)),
    seeded(pca_boot(pair, 2, scale. = TRUE, times = 20))
  )
  expect_equal(
    pca_compare_groups(~ Murder + Rape, data, batch, 1, times = 0, subset = w > 4)$congruence,
    pca_compare_groups(pair[-(1:4), ], data$batch[-(1:4)], 1, times = 0)$congruence
  )
  expect_equal(
    pca_regress(Assault ~ Murder + Rape, data, folds = batch)$cv,
    pca_regress(pair, data$Assault, folds = data$batch)$cv
  )
  expect_same_fit(pca_fit(data[c(1, 4, 6)], weights = "w"), pca_fit(pair, weights = 1:50))
})

test_that("variables are chosen by name, position or a logical, and found again in new data", {
  expected <- pca_fit(iris[c(1, 3, 4)])
  choices <- list(names(iris)[c(1, 3, 4)], c(1, 3, 4), -c(2, 5), c(TRUE, FALSE, TRUE, TRUE, FALSE))
  for (variables in choices) {
    expect_same_fit(pca_fit(iris, variables = variables), expected)
  }
  x <- unname(as.matrix(iris[1:4]))
  fit <- pca_fit(x, variables = c(4, 1), center = colMeans(x))
  expect_equal(predict(fit, x), pca_fit(x[, c(4, 1)])$x)
  expect_equal(predict(fit, x[, c(4, 1)]), fit$x)
  expect_refusal(pca_fit(iris, variables = c(1, 9)), "1 to 5", "argument")
  expect_refusal(pca_fit(iris, variables = c(1, 1)), "twice", "argument")
  expect_refusal(pca_fit(iris, variables = "sepal.width"), 'mean "Sepal.Width"', "names")
})

test_that("an argument that could have no effect is refused", {
  expect_refusal(pca_fit(USArrests, constant = "drop"), "no effect", "argument")
  expect_refusal(pca_fit(USArrests, assay = "counts"), "containers", "argument")
  expect_refusal(pca_fit(USArrests, subset = 1:9), "formula", "argument")
  expect_refusal(pca_fit(~., USArrests, variables = 1:2), "formula chooses", "argument")
  expect_refusal(pca_fit(USArrests, clip = -1), "positive", "argument")
  expect_refusal(pca_fit(airquality, clip = 2, missing = "pairwise"), "no meaning", "argument")
  expect_refusal(pca_moments(USArrests, scale. = TRUE), "when it is fitted", "argument")
  expect_refusal(pca_regress(mpg ~ ., mtcars, 2, center = FALSE), "always centred", "argument")
  expect_refusal(pca_boot(pca_moments(mtcars), 2), "no rows at hand.*bootstrap", "argument")
})

test_that("a string names the column of weights, groups or folds, which is then no variable", {
  compare <- function(...) pca_compare_groups(..., k = 2, times = 0)$congruence
  expect_equal(compare(iris, "Species"), compare(iris[1:4], iris$Species))
  expect_equal(compare(~., iris, "Species"), compare(iris[1:4], iris$Species))
  expect_equal(
    pca_regress(mpg ~ ., mtcars, folds = "cyl")$cv,
    pca_regress(mpg ~ . - cyl, mtcars, folds = cyl)$cv
  )
  expect_same_fit(pca_fit(mtcars, weights = 1e-200 * 1:32), pca_fit(mtcars, weights = 1:32))
})

test_that("a formula knows unnamed columns as V1, V2, ...", {
  x <- unname(as.matrix(USArrests))
  for (formula in list(~ V4 + V1, ~ log(V4) + V1)) {
    fit <- pca_fit(formula, x)
    expect_same_fit(fit, pca_fit(formula, as.data.frame(x)))
    expect_equal(c(predict(fit, x)), c(fit$x))
  }
})
