skip_if_not_installed("ggplot2")

test_that("a scree shows the true shares at full height, and the chosen k", {
  fit <- pca_fit(mtcars, scale. = TRUE, rank. = 2)
  plot <- ggplot2::autoplot(fit, "scree")
  expect_equal(drawn(plot)$y, fit$sdev^2 / 11)
  expect_equal(ggplot2::layer_scales(plot)$y$get_limits(), c(0, fit$sdev[1]^2 / 11))
  expect_equal(drawn(plot, "GeomVline")$xintercept, 2.5)
  top <- ggplot2::autoplot(pca_top(mtcars, 3, scale. = TRUE), "scree", k = 1)
  expect_equal(drawn(top)$y, fit$sdev[1:3]^2 / 11)
  expect_match(top$labels$caption, "k = 1 (60.1% of the variance)", fixed = TRUE)
})

test_that("a selection is cut where the parallel-analysis line crosses", {
  withr::local_seed(1)
  selection <- pca_select(Harman74.cor)
  plot <- ggplot2::autoplot(selection)
  table <- selection$table
  expect_equal(drawn(plot)$y, c(table$eigenvalue, table$parallel))
  expect_equal(
    drawn(plot, "GeomVline")$xintercept,
    which.max(table$eigenvalue < table$parallel) - 0.5
  )
  expect_identical(nrow(drawn(ggplot2::autoplot(selection, 5))), 10L)
})
