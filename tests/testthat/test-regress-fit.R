test_that("the school regressions follow from the published table", {
  all <- pca_regress(achievement ~ ., schools(), k = 3, scale. = TRUE)
  expect_within(summary(all)$vif$before, c(37.58, 30.21, 83.16), 5e-3)
  expect_within(summary(all)$vif$after, c(1, 1, 1), 1e-10)
  expect_within(glance(all)$r.squared, 0.206, 5e-4)
  expect_identical(tidy(all, "components")$p.value[-1] < 0.05, c(TRUE, FALSE, FALSE))
  centred <- glance(pca_regress(schools(), "achievement", k = 1))
  expect_within(centred$r.squared, 0.183, 5e-4)
  expect_within(c(centred$statistic, centred$df, centred$df.residual), c(15.25, 1, 68), 5e-3)
  expect_within(centred$p.value, 0.0002, 5e-5)
  scaled <- pca_regress(achievement ~ faculty + peer + school, schools(), k = 1, scale. = TRUE)
  expect_within(glance(scaled)$r.squared, 0.184231, 5e-7)
  expect_within(glance(scaled)$statistic, 15.357, 5e-4)
  expect_within(summary(scaled)$components[2, 1:2], c(0.5677485, 0.1448782), 5e-8)
})

test_that("exact collinearity caps k at the rank", {
  for (offset in c(0, 1e6)) {
    data <- transform(mtcars[c("mpg", "wt", "drat", "qsec")] + offset, both = wt + drat)
    expect_warning(
      fit <- pca_regress(mpg ~ ., data, k = 4),
      "rank 3",
      class = "loadstone_warning_rank"
    )
    expect_equal(fitted(fit), fitted(lm(mpg ~ wt + drat + qsec, mtcars)) + offset)
    expect_identical(unname(is.finite(fit$vif)), c(FALSE, FALSE, TRUE, FALSE))
    expect_identical(pca_regress(mpg ~ ., data, folds = "loo")$cv$k, 0:3)
  }
})

test_that("bad regressions are refused by name", {
  expect_refusal(pca_regress(y ~ ., data.frame(y = 2, a = 1:9)), '"y" is constant', "value")
  expect_refusal(pca_regress(Species ~ ., iris), '"Species" must be a numeric', "type")
  expect_refusal(pca_regress(mpg ~ ., mtcars, k = 11), "`k`.*0 to 10.*rank", "argument")
  expect_refusal(pca_regress(mpg ~ ., mtcars, folds = 1:3), "32 rows", "argument")
  expect_refusal(pca_regress(mpg ~ ., mtcars, ncomp = 3), "ncomp", "argument")
  expect_refusal(pca_regress(mpg ~ wt + 0, mtcars), "intercept", "argument")
  expect_refusal(pca_regress(mtcars, 1:3), "3 values for 32 rows", "value")
  expect_refusal(pca_regress(mtcars, c(1, NA, 3:32)), "Mazda RX4 Wag", "value")
  fit <- pca_regress(Sepal.Length ~ ., iris[1:100, ], k = 2)
  expect_refusal(predict(fit, iris), '"Species".*new level "virginica"', "value")
  expect_refusal(predict(fit, transform(iris[1:5, ], Petal.Width = "a")), "Petal.Width", "value")
})
