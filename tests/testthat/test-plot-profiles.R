skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("each panel has its own largest loadings, in order", {
  withr::local_seed(1)
  fit <- pca_top(named(noise(40, 500)), 3)
  plot <- autoplot(fit, "loadings", max_labels = 10)
  for (j in 1:3) {
    top <- fit$rotation[order(-abs(fit$rotation[, j]))[1:10], j]
    expect_identical(axis_names(plot, j), names(sort(-top)))
    bars <- drawn(plot)[drawn(plot)$PANEL == j, ]
    expect_equal(bars$xmin + bars$xmax, unname(sort(top, TRUE)))
  }
})

test_that("contributions are those of the table", {
  fit <- pca_fit(USArrests, scale. = TRUE, weights = 1:50)
  for (of in c("variables", "rows")) {
    table <- tidy(fit, if (of == "rows") "row_contributions" else "contributions", top = 3)
    plot <- autoplot(fit, "contributions", choices = 2, max_labels = 3, of = of)
    expect_identical(axis_names(plot), table[[1]][4:6])
    expect_equal(drawn(plot)$x, table$contribution[4:6])
  }
})

test_that("wavelengths are an axis, and identifiers are not", {
  at <- seq(900, 960, by = 2)
  for (pattern in c("%g", "%g nm", "X%g", "NIR.%g nm")) {
    expect_equal(variable_axis(sprintf(pattern, at))$at, at)
  }
  expect_equal(variable_axis(as.character(rev(at) / 8))$at, rev(at) / 8)
  identifiers <- list(
    paste0("V", 1:30),
    paste0("X", 2:30),
    paste0("gene", c(1:9, 11, 13:20)),
    sprintf("ENSG%011d", cumsum(rep(c(3, 414, 38, 7, 1200), 4))),
    paste0(rep(c("A", "B"), each = 10), at[1:20]),
    as.character(at[c(2, 1, 3:31)])
  )
  for (names in identifiers) {
    expect_null(variable_axis(names))
  }
})

test_that("a spectrum's loadings are curves, broken where a region was cut out", {
  withr::local_seed(1)
  at <- c(1000:1019, 1100:1119)
  fit <- pca_fit(`colnames<-`(noise(10, 40), at))
  curve <- drawn(autoplot(fit, "loadings", choices = 2), "GeomPath")
  expect_equal(curve$x, at)
  expect_equal(curve$y, unname(fit$rotation[, 2]))
  expect_identical(c(curve$group), rep(1:2, each = 20))
  expect_length(axis_names(autoplot(fit, "loadings", curve = FALSE)), 30)
  expect_refusal(autoplot(fit, "loadings", curve = TRUE, max_labels = 3), "no effect", "argument")
})
