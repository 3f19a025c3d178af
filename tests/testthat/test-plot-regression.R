skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("with all components, the diagnostics are those of lm()", {
  formula <- Ozone ~ Solar.R + Wind + Temp
  fit <- pca_regress(formula, airquality, k = 3, na.action = na.exclude)
  peer <- lm(formula, airquality, na.action = na.exclude)
  points <- function(type) unname(as.list(drawn(autoplot(fit, type))[c("x", "y")]))
  expect_equal(points("residuals"), lapply(list(fitted(peer), residuals(peer)), unname))
  expect_equal(points("influence"), lapply(list(hatvalues(peer), rstandard(peer)), unname))
  expect_equal(points("qq"), lapply(unname(qqnorm(rstandard(peer), plot.it = FALSE)), unname))
  worst <- names(sort(-cooks.distance(peer)))[1:3]
  expect_setequal(drawn_labels(autoplot(fit, "influence")), worst)
  expect_identical(axis_names(autoplot(fit, "coefficients")), names(sort(-coef(peer)[-1])))
  expect_refusal(autoplot(fit, "validation"), "not cross-validated", "value")
})

test_that("a test set is drawn on the response's own scale, and for each k", {
  fit <- pca_regress(log(mpg) ~ ., mtcars[1:22, ], scale. = TRUE, folds = "loo")
  test <- mtcars[23:32, ]
  points <- drawn(autoplot(fit, newdata = test))
  expect_equal(points$x, unname(predict(fit, test)))
  expect_equal(points$y, log(test$mpg))
  expect_equal(drawn(autoplot(fit, newdata = test[-1], y = log(test$mpg))), points)
  expect_refusal(autoplot(fit, newdata = test[-1]), "does not hold", "value")
  errors <- sapply(0:fit$max_k, function(k) sqrt(mean((predict(fit, test, k = k) - points$y)^2)))
  expect_equal(drawn(autoplot(fit, "validation", newdata = test))$y, c(fit$cv$rmsep, errors))
})

test_that("several responses get a panel each", {
  withr::local_pdf(NULL)
  fits <- pca_regress(cbind(mpg, qsec) ~ disp + hp + wt, mtcars, scale. = TRUE, folds = "loo")
  points <- drawn(autoplot(fits, newdata = mtcars))
  expect_equal(unname(split(points$y, points$PANEL)), list(mtcars$mpg, mtcars$qsec))
  expect_equal(drawn(autoplot(fits, newdata = mtcars, y = mtcars[c("qsec", "mpg")])), points)
  for (type in names(figure_builders(fits))) {
    expect_silent(plot(fits, type = type))
    expect_identical(nlevels(drawn(autoplot(fits, type))$PANEL), 2L)
  }
})
