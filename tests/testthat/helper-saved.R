# One result of each kind. fixtures/format-1.rds is this list as version 0.1.0
# saved it. It is never rewritten: a new format adds a file.
results_to_save <- function() {
  withr::local_seed(1)
  cars <- mtcars[1:6]
  fit <- pca_fit(cars, scale. = TRUE)
  list(
    fit = fit,
    formula = pca_fit(~ log(hp) + mpg + wt, cars),
    imputed = pca_fit(replace(cars, cbind(2, 3), NA), rank. = 2, missing = "impute"),
    top = pca_top(cars, 2),
    published = pca_cov(cov.wt(cars)),
    rotation = pca_rotate(fit, 2, "promax"),
    regression = pca_regress(mpg ~ factor(cyl) + hp + wt, cars, 2, folds = rep(1:4, 8)),
    moments = pca_moments(cars),
    selection = pca_select(fit),
    outliers = pca_outliers(fit, k = 2),
    bootstrap = pca_boot(cars, 2, times = 40),
    groups = pca_compare_groups(cars, mtcars$am, 2, times = 19),
    comparison = pca_compare(fit, pca_fit(cars)),
    congruence = tucker_congruence(fit$rotation, fit$rotation[, 3:1])
  )
}
