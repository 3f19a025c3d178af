skip_if_not_installed("ggplot2")

drawn <- function(plot, layer = 1) ggplot2::layer_data(plot, layer)

test_that("plots of a fit carry the true shares", {
  fit <- pca_fit(iris[1:4], scale. = TRUE, rank. = 2)
  shares <- fit$sdev^2 / 4
  scree <- ggplot2::autoplot(fit, type = "scree")
  expect_equal(drawn(scree)$y, shares)
  expect_equal(drawn(scree, 2)$y, cumsum(shares))
  scores <- ggplot2::autoplot(fit, group = iris$Species)
  expect_identical(c(scores$labels$x, scores$labels$y), c("PC1 (73.0%)", "PC2 (22.9%)"))
  expect_equal(drawn(scores)$y, fit$x[, 2])
  expect_length(unique(drawn(scores)$colour), 3)
  expect_equal(drawn(ggplot2::autoplot(fit, type = "loadings"))$xmax, pmax(c(fit$rotation), 0))
  expect_refusal(ggplot2::autoplot(fit, group = 1:3), "`group` has 3", "value")
  expect_refusal(ggplot2::autoplot(fit, type = "scores", colour = 1), "colour", "argument")
})

test_that("many variables are cut to the most prominent", {
  withr::local_seed(1)
  fit <- pca_fit(named(noise(50, 200)))
  expect_identical(nrow(drawn(ggplot2::autoplot(fit, type = "biplot"), 3)), 12L)
  expect_identical(nrow(drawn(ggplot2::autoplot(fit, type = "loadings", choices = 2))), 30L)
})

test_that("each result draws its own numbers, with ggplot2 and with base graphics", {
  withr::local_seed(2)
  withr::local_pdf(NULL)
  fit <- pca_fit(mtcars, scale. = TRUE)
  selection <- pca_select(fit)
  expect_equal(tail(drawn(ggplot2::autoplot(selection), 2)$y, 11), selection$table$parallel / 11)
  regression <- pca_regress(mpg ~ ., mtcars)
  expect_equal(drawn(ggplot2::autoplot(regression), 2)$y, regression$cv$rmsep)
  outliers <- pca_outliers(fit, k = 2)
  expect_equal(drawn(ggplot2::autoplot(outliers))$y, outliers$q)
  comparison <- pca_compare(fit, prcomp(mtcars), k = 3)
  expect_equal(ggplot2::autoplot(comparison)$data$congruence, c(comparison$loadings$matrix))
  tops <- list(fit$sdev[1]^2, max(regression$cv$rmsep + regression$cv$se), max(outliers$q))
  Map(
    function(result, top) {
      plot(result, yaxs = "i")
      expect_equal(par("usr")[4], top)
    },
    list(selection, regression, outliers),
    tops
  )
})
