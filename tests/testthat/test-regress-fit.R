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

test_that("cross-validation equals pls's on the same folds, tall and wide", {
  skip_if_not_installed("pls")
  withr::local_seed(2)
  cases <- list(
    list(mpg ~ ., mtcars),
    list(Employed ~ ., longley),
    list(octane ~ NIR, pls::gasoline)
  )
  for (case in cases) {
    n <- nrow(case[[2]])
    for (ids in list(rep_len(1:2, n), sample(rep_len(1:7, n)), seq_len(n), pmin(seq_len(n), 19))) {
      for (scale in c(FALSE, TRUE)) {
        fit <- pca_regress(case[[1]], case[[2]], scale. = scale, folds = ids)
        peer <- pls::pcr(
          case[[1]],
          ncomp = 6,
          data = case[[2]],
          scale = scale,
          validation = "CV",
          segments = unname(split(seq_len(n), ids))
        )
        expect_equal(fit$cv$rmsep[2:7], sqrt(c(peer$validation$PRESS) / n))
      }
    }
  }
})

test_that("the default k is the smallest within a paired standard error of the best", {
  fit <- pca_regress(mpg ~ ., mtcars, scale. = TRUE, folds = "loo")
  errors <- ((mtcars$mpg - mean(mtcars$mpg)) * 32 / 31)^2
  expect_equal(
    unlist(fit$cv[1, 1:3]),
    c(k = 0, rmsep = sqrt(mean(errors)), se = sd(errors) / sqrt(128 * mean(errors)))
  )
  losses <- t(vapply(1:32, function(i) {
    others <- pca_regress(mpg ~ ., mtcars[-i, ], 10, scale. = TRUE)
    vapply(0:10, function(k) predict(others, mtcars[i, ], k = k) - mtcars$mpg[i], 1)^2
  }, numeric(11)))
  excess <- losses - losses[, which.min(colMeans(losses))]
  se <- apply(excess, 2, sd) / sqrt(32)
  expect_identical(fit$k, which.max(colMeans(excess) <= se) - 1L)
  expect_equal(fit$cv$paired_se, se / (fit$cv$rmsep + min(fit$cv$rmsep)))
  expect_null(pca_regress(mpg ~ ., mtcars, k = 2)$cv)
  expect_identical(pca_regress(mpg ~ ., mtcars, k = 2, folds = 4)$cv$k, 0:10)
  run <- function(seed, threads) {
    withr::with_seed(seed, with_threads(threads, pca_regress(mpg ~ ., mtcars)$cv))
  }
  expect_identical(run(1, 1), run(1, 2))
  expect_false(identical(run(1, 1), run(2, 1)))
})

test_that("an outlier, a rare dummy, an offset or sparse storage does not spoil a fold", {
  skip_if_not_installed("Matrix")
  withr::local_seed(3)
  x <- cbind(round(noise(40, 3) * 64) / 64, rare = c(1, numeric(39)))
  y <- rnorm(40)
  ids <- rep(1:5, each = 8)
  errors <- unlist(lapply(1:5, function(fold) {
    slopes <- coef(lm(y ~ x, subset = ids != fold))
    (y - cbind(1, x) %*% replace(slopes, is.na(slopes), 0))[ids == fold]
  }))
  for (stored in list(x, x + 1e9, as_sparse(x), x * 1e-150)) {
    expect_equal(
      pca_regress(stored, y, scale. = TRUE, folds = ids)$cv$rmsep[5],
      sqrt(mean(errors^2))
    )
  }
  x[2, 1] <- 1e9
  x <- x[, 1:3]
  errors <- lapply(1:5, function(fold) {
    (y - cbind(1, x) %*% coef(lm(y ~ x, subset = ids != fold)))[ids == fold]
  })
  rmsep <- pca_regress(x, y, scale. = TRUE, folds = ids)$cv$rmsep[4]
  expect_equal(rmsep^2 * 40, sum(unlist(errors)^2), tolerance = 1e-11)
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
