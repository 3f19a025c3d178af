test_that("a predictor gets a test only if every component was kept", {
  one <- pca_regress(achievement ~ ., schools(), k = 1, scale. = TRUE)
  expect_true(all(is.na(unlist(tidy(one)[c("statistic", "p.value")]))))
  expect_within(tidy(one, "components")$p.value[2], 0.0002, 5e-5)
  expect_named(as.data.frame(one), c("term", "estimate", "std.error", "conf.low", "conf.high"))
  expect_within(tidy(one, k = 3)$p.value[4], 0.31, 5e-3)
})

test_that("odd arguments are read as lm() and broom read them", {
  fit <- pca_regress(mpg ~ wt + hp, mtcars, 2)
  peer <- lm(mpg ~ wt + hp, mtcars)
  expect_equal(tidy(fit, conf.int = 0.95), tidy(fit, conf.int = TRUE))
  for (parm in list(99, c(2, 99), -1)) {
    expect_equal(confint(fit, parm), confint(peer, parm))
  }
})

test_that("the error on a test set is that of its predictions", {
  fit <- pca_regress(log(mpg) ~ ., mtcars[1:24, ], 3)
  test <- mtcars[25:32, ]
  expected <- sqrt(mean((predict(fit, test) - log(test$mpg))^2))
  expect_equal(glance(fit, newdata = test)$rmsep_test, expected)
  expect_equal(glance(fit, newdata = test[-1], y = log(test$mpg))$rmsep_test, expected)
  expect_equal(tidy(fit, "errors")$rmse[4], sqrt(mean(residuals(fit)^2)))
  expect_refusal(glance(fit, newdata = test[-1]), "`y`", "value")
})

test_that("the tidiers match broom's for lm and keep rows aligned", {
  skip_if_not_installed("broom")
  fit <- pca_regress(Ozone ~ Wind + Temp, airquality, k = 2)
  peer <- lm(Ozone ~ Wind + Temp, airquality)
  expect_equal(tidy(fit, conf.int = TRUE), broom::tidy(peer, conf.int = TRUE))
  shared <- intersect(names(glance(fit)), names(broom::glance(peer)))
  expect_equal(unlist(glance(fit)[shared]), unlist(broom::glance(peer)[shared]), ignore_attr = TRUE)
  rows <- augment(fit, airquality)
  expect_equal(rows$.fitted + rows$.resid, airquality$Ozone)
  expect_equal(augment(fit, newdata = airquality, missing = "omit")$.resid, rows$.resid)
})
