test_that("every type of every result is drawn both ways, and changes no setting", {
  skip_if_not_installed("ggplot2")
  withr::local_pdf(NULL)
  withr::local_seed(1)
  results <- readRDS(test_path("fixtures", "format-1.rds"))
  results <- c(
    results[c("fit", "moments", "selection", "outliers", "bootstrap", "groups", "regression")],
    results[c("comparison", "congruence")],
    list(pca_associate(results$fit, mtcars[7:9]), pca_adequacy(mtcars))
  )
  settings <- function() list(par("mar", "oma", "mfrow", "cex", "xpd"), .Random.seed)
  par(cex = 0.9)
  before <- settings()
  for (result in results) {
    for (type in setdiff(names(figure_builders(result)), "outlier_contributions")) {
      expect_silent(plot(result, type = type))
      expect_silent(ggplot2::ggplot_build(ggplot2::autoplot(result, type = type)))
    }
  }
  expect_silent(print(ggplot2::autoplot(results$fit, "biplot", label = TRUE)))
  expect_identical(settings(), before)
})

test_that("an argument with no effect is an error", {
  withr::local_pdf(NULL)
  fit <- pca_fit(USArrests)
  expect_refusal(plot(fit, type = "scree", choices = 1:2), "`choices` has no effect", "argument")
  expect_refusal(plot(fit, type = "scores", colur = 1), "Unknown argument: `colur`", "argument")
  expect_refusal(plot(fit, type = "score"), "must be one of", "argument")
  expect_refusal(plot(fit, choices = c(1, 1)), "twice", "argument")
  expect_refusal(plot(fit, colour = 1:50, group = 1:50), "twice", "argument")
  expect_refusal(plot(pca_top(USArrests, 1), type = "biplot"), "needs 2 components", "value")
})

test_that("ggfortify gets only calls that need it, with their components", {
  skip_if_not_installed("ggfortify")
  fit <- pca_fit(iris[1:4], scale. = TRUE)
  expect_equal(drawn(ggplot2::autoplot(fit, choices = 3:4))$x, fit$x[, 3])
  theirs <- suppressWarnings(ggplot2::autoplot(fit, iris, choices = 3:4, loadings = TRUE))
  expect_identical(theirs$labels$x, "PC3 (3.67%)")
  expect_refusal(ggplot2::autoplot(fit, ellipse = TRUE, loadings = TRUE), "loadings", "argument")
})
