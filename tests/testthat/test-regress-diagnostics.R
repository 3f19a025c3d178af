test_that("with all components, weights and diagnostics are lm()'s", {
  data <- transform(airquality, w = (Day - 1) / 7)
  formula <- Ozone ~ Wind + Temp + factor(Month)
  for (weights in list(NULL, data$w)) {
    for (action in list(na.omit, na.exclude)) {
      peer <- lm(formula, data, weights = weights, na.action = action)
      fit <- pca_regress(formula, data, 6, TRUE, weights = weights, na.action = action)
      methods <- list(coef, vcov, fitted, residuals, nobs, sigma, deviance, AIC, BIC)
      # lm() pads its diagnostics in the wrong places if weights of zero meet na.exclude().
      if (is.null(weights) || identical(action, na.omit)) {
        methods <- c(methods, hatvalues, rstandard, cooks.distance)
      }
      for (method in methods) {
        expect_equal(method(fit), method(peer))
      }
      expect_equal(glance(fit)$r.squared, summary(peer)$r.squared)
      expect_equal(
        predict(fit, data[1:3, ], "prediction", weights = 1:3),
        predict(peer, data[1:3, ], interval = "prediction", weights = 1:3)
      )
    }
  }
})

test_that("anova() is that of lm() on the scores", {
  fit <- pca_regress(mpg ~ ., mtcars, 3, scale. = TRUE)
  scores <- data.frame(mpg = mtcars$mpg, fit$pca$x)
  peer <- lm(mpg ~ ., scores)
  expect_equal(anova(fit), anova(peer))
  small <- pca_regress(mpg ~ ., mtcars, 1, scale. = TRUE)
  expect_equal(anova(small, fit), anova(lm(mpg ~ PC1, scores), peer), ignore_attr = "heading")
  expect_equal(cooks.distance(fit), cooks.distance(peer))
  expect_refusal(anova(fit, pca_regress(mpg ~ ., mtcars, 1)), "same", "value")
})
