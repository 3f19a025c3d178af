skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("each result draws its own numbers", {
  withr::local_seed(2)
  fit <- pca_fit(mtcars, scale. = TRUE)
  outliers <- pca_outliers(fit, k = 2, level = 0.9)
  expect_equal(drawn(autoplot(outliers))$y, outliers$q)
  expect_setequal(drawn_labels(autoplot(outliers, 32)), rownames(mtcars)[outliers$outlier])
  comparison <- pca_compare(fit, prcomp(mtcars), k = 3)
  cells <- drawn(autoplot(comparison), "GeomText")
  expect_identical(
    cells$label[cells$x + cells$y == 4],
    decimals(comparison$loadings$tucker_vector, 2)
  )
  boot <- pca_boot(mtcars, 2, scale. = TRUE, times = 50)
  expect_setequal(drawn(autoplot(boot), "GeomSegment")$xend, c(boot$upper))
  expect_equal(drawn(autoplot(boot, "shares"), "GeomSegment")$y, boot$shares$lower)
  groups <- pca_compare_groups(iris[1:4], iris$Species, 2, times = 0)
  expect_equal(drawn(autoplot(groups))$x[1:6], groups$congruence$matched)
})

test_that("a heat map of associations stars the adjusted p-values", {
  fit <- pca_fit(iris[1:4], scale. = TRUE)
  found <- pca_associate(fit, data.frame(Species = iris$Species, odd = 1:2, one = 1), 2)
  plot <- autoplot(found)
  expect_identical(axis_names(plot), c("Species", "odd", "one"))
  expect_identical(drawn_labels(plot)[1:3], c("0.93***", "0.00", ""))
  expect_identical(axis_names(autoplot(found, max_labels = 1)), "Species")
})
