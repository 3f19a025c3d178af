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

# The layouts that format 2 added. fixtures/format-2.rds holds both lists.
later_results_to_save <- function() {
  cars <- mtcars[1:6]
  list(added = list(
    weighted = pca_fit(cars, weights = mtcars$carb, variables = 2:6, clip = 1.5, scale. = TRUE),
    robust = pca_robust(cars, 2),
    sparse = pca_sparse(cars, 2, nonzero = 3, scale. = TRUE),
    ranked = pca_fit(cars, correlation = "spearman"),
    polychoric = pca_fit(mtcars[c("cyl", "vs", "gear", "carb")], correlation = "polychoric"),
    mixed = pca_mixed(~ mpg + hp + factor(cyl), cars)
  ))
}

# What the methods make of such a list. fixtures/format-N-numbers.rds holds this as the
# version that wrote format N computed it.
numbers_from_saved <- function(saved) {
  cars <- mtcars[1:6]
  gappy <- replace(cars, cbind(c(2, 9), c(3, 1)), NA)
  fits <- lapply(saved[c("fit", "formula", "imputed", "top", "published")], function(fit) {
    list(
      scores = predict(fit, cars),
      rebuilt = fitted(fit, 2, cars),
      importance = summary(fit)$importance,
      loadings = tidy(fit, "rotation"),
      distances = as.matrix(pca_outliers(fit, cars, 2)[c("t2", "q")])
    )
  })
  numbers <- list(
    fits = fits,
    augmented = lapply(saved[c("fit", "formula", "rotation")], augment, cars),
    completed = predict(saved$imputed, gappy),
    rotated = list(predict(saved$rotation, cars), tidy(saved$rotation, "variance")),
    regression = list(
      predict(saved$regression, cars, "prediction"),
      predict(saved$regression, interval = "confidence"),
      confint(saved$regression),
      vcov(saved$regression),
      tidy(saved$regression, "components"),
      glance(saved$regression),
      augment(saved$regression, cars)
    ),
    summarised = unclass(pca_fit(saved$moments, scale. = TRUE))[1:4],
    intervals = tidy(saved$bootstrap)[c("estimate", "std.error", "conf.low", "conf.high")],
    groups = tidy(saved$groups)[c("matched", "p_matched", "procrustes", "p_procrustes")]
  )
  for (kind in names(saved[["added"]])) {
    fit <- saved$added[[kind]]
    numbers[[kind]] <- list(predict(fit, mtcars), tidy(fit, "rotation"), tidy(fit, "eigenvalues"))
  }
  numbers
}
