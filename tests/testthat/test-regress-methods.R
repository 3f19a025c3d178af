expect_like_lm <- function(fit, peer, newdata, tolerance = 1e-9) {
  same <- function(a, b) testthat::expect_equal(a, b, tolerance = tolerance)
  same(coef(summary(fit))[, 1:3] / coef(summary(peer))[, 1:3], coef(summary(peer))[, 1:3]^0)
  same(vcov(fit), vcov(peer))
  same(confint(fit, level = 0.9), confint(peer, level = 0.9))
  same(nobs(fit), nobs(peer))
  fields <- c("sigma", "r.squared", "adj.r.squared", "fstatistic")
  same(unclass(summary(fit))[fields], unclass(summary(peer))[fields])
  for (interval in c("none", "confidence", "prediction")) {
    ours <- predict(fit, newdata, interval = interval, missing = "omit")
    same(ours, predict(peer, newdata, interval = interval))
  }
}

test_that("with all components the fit is lm()'s, also on ill-conditioned data", {
  withr::local_seed(1)
  powers <- data.frame(outer(seq(1, 3, length.out = 60), 1:6, "^"), y = rnorm(60))
  cases <- list(
    list(Employed ~ ., longley),
    list(y ~ ., powers),
    list(`Life Exp` ~ . - Frost, state.x77),
    list(log(mpg) ~ factor(cyl) * wt + poly(hp, 2) + I(am == 1), mtcars),
    list(Ozone ~ Solar.R + Wind + Temp, airquality)
  )
  for (case in cases) {
    data <- as.data.frame(case[[2]])
    peer <- lm(case[[1]], data, na.action = na.exclude)
    names(peer$coefficients) <- gsub("`", "", names(peer$coefficients))
    for (scale in c(TRUE, FALSE)) {
      fit <- pca_regress(case[[1]], data, k = peer$rank - 1, scale. = scale, na.action = na.exclude)
      expect_like_lm(fit, peer, data[3:7, ], 1e-7)
      expect_equal(fitted(fit), fitted(peer))
      expect_equal(residuals(fit), residuals(peer), tolerance = 1e-7)
    }
  }
})

test_that("with fewer components the fit is lm() on the scores, in original units", {
  fit <- pca_regress(Employed ~ ., longley, k = 3, scale. = TRUE)
  peer <- lm(longley$Employed ~ pca_fit(longley[1:6], scale. = TRUE)$x[, 1:3])
  expect_equal(c(summary(fit)$components), c(coef(summary(peer))))
  expect_equal(
    drop(cbind(1, as.matrix(longley[1:6])) %*% coef(fit)),
    fitted(peer),
    ignore_attr = TRUE
  )
  expect_equal(c(predict(fit, interval = "confidence")), c(predict(peer, interval = "confidence")))
  expect_equal(coef(pca_regress(longley[1:6], longley$Employed, 3, TRUE)), coef(fit))
  expect_output(print(summary(fit)), "Components.*Predictors.*VIF.*3-component")
  expect_output(print(fit), "on 3 components of 6 scaled predictors")
  expect_equal(unname(coef(pca_regress(mpg ~ ., mtcars, k = 0))), c(mean(mtcars$mpg), numeric(10)))
})

test_that("a covariance or correlation list gives the fit of the rows", {
  table <- list(cov = cor(swiss), sd = sapply(swiss, sd), center = colMeans(swiss), n.obs = 47)
  for (moments in list(cov.wt(swiss), table)) {
    expect_like_lm(pca_regress(Education ~ ., moments, k = 5), lm(Education ~ ., swiss), swiss)
  }
  expect_refusal(pca_regress(Education ~ ., table), "Give `k`", "argument")
  expect_refusal(pca_regress(Education ~ log(Catholic), table, 1), "only add", "argument")
  expect_refusal(pca_regress(Education ~ ., table[1:3], 1), "n.obs", "value")
  expect_refusal(pca_regress(Education ~ ., table[-2], 1), "sd", "value")
  expect_refusal(fitted(pca_regress(Education ~ ., table, 1)), "no rows", "value")
})
