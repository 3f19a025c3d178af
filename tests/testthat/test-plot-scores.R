skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

flowers <- pca_fit(iris[1:4], scale. = TRUE, rank. = 3)

test_that("scores carry the true shares, and a legend has its variable's name", {
  plot <- autoplot(flowers, choices = c(1, 3), data = iris, colour = "Species", shape = "Species")
  expect_identical(c(plot$labels$x, plot$labels$y), c("PC1 (73.0%)", "PC3 (3.7%)"))
  expect_identical(c(plot$labels$colour, plot$labels$shape), c("Species", "Species"))
  expect_equal(drawn(plot)$y, flowers$x[, 3])
  expect_identical(match(drawn(plot)$colour, unique(drawn(plot)$colour)), as.integer(iris$Species))
  expect_identical(autoplot(flowers, group = iris$Species)$labels$colour, "Species")
  expect_refusal(autoplot(flowers, group = 1:3), "`group` has 3", "value")
  expect_refusal(autoplot(flowers, data = iris, colour = "species"), "no column named", "names")
  expect_refusal(autoplot(flowers, data = iris, shape = "Sepal.Width"), "too many", "value")
})

test_that("metadata follow their rows by name, and past rows that were left out", {
  states <- data.frame(USArrests, region = state.region)
  states$Murder[2] <- NA
  fit <- pca_fit(states[1:4], scale. = TRUE, missing = "omit")
  plot <- autoplot(fit, data = states[50:1, ], colour = "region")
  expect_identical(plot$data$region, state.region[-2])
  expect_identical(autoplot(fit, colour = state.region)$data$.colour, state.region[-2])
})

test_that("a labelled column shows its labels, and its missing codes as missing", {
  skip_if_not_installed("haven")
  labels <- c(Yes = 1, No = 2, Refused = 9)
  data <- data.frame(answer = haven::labelled_spss(rep(c(2, 1, 9), 50), labels, na_values = 9))
  colours <- autoplot(flowers, data = data, colour = "answer")$data$.colour
  expect_identical(colours, factor(rep(c("No", "Yes", "Missing"), 50), c("Yes", "No", "Missing")))
})

test_that("the user's layers see the groups, and our ellipses are ggplot2's", {
  plot <- autoplot(flowers, data = iris, colour = "Species")
  theirs <- drawn(
    plot + ggplot2::stat_ellipse(type = "norm", level = 0.9, segments = 400),
    "GeomPath"
  )
  ours <- drawn(autoplot(flowers, data = iris, colour = "Species", ellipse = 0.9), "GeomPath")
  extent <- function(path) sapply(split(path$x + path$y, path$group), range)
  expect_identical(dim(extent(theirs)), 2:3)
  expect_within(extent(ours), extent(theirs), 2e-3)
  faceted <- drawn(plot + ggplot2::facet_wrap("Species"))
  expect_identical(as.integer(faceted$PANEL), as.integer(iris$Species))
})

test_that("new rows are projected, and take their own colours and labels", {
  fit <- pca_fit(iris[-c(1, 150), 1:4])
  new <- iris[c(150, 1), ]
  plot <- autoplot(fit, data = iris[-c(1, 150), ], colour = "Species", newdata = new)
  added <- ggplot2::layer_data(plot, 2)
  expect_equal(added$x, unname(predict(fit, new)[, 1]))
  expect_identical(added$colour, drawn(plot)$colour[c(148, 1)])
  expect_false(any(added$shape %in% drawn(plot)$shape))
  published <- pca_cov(cov.wt(iris[1:4]))
  expect_equal(drawn(autoplot(published, newdata = iris))$x, predict(published, iris)[, 1])
})

test_that("labels go to the rows asked for, or to the outermost", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  expect_identical(drawn_labels(autoplot(fit, label = TRUE)), rownames(USArrests))
  expect_identical(drawn_labels(autoplot(fit, label = c(NA, "here", rep(NA, 48)))), "here")
  far <- rowSums(t(t(fit$x[, 1:2]) / apply(abs(fit$x[, 1:2]), 2, max))^2)
  expect_setequal(drawn_labels(autoplot(fit, max_labels = 3)), names(sort(-far))[1:3])
})

test_that("a biplot names all of 25 variables, at their arrows, and the longest of 200", {
  withr::local_seed(1)
  plot <- autoplot(pca_fit(named(noise(50, 25))), "biplot")
  labels <- plot$layers[[length(plot$layers)]]$data
  expect_identical(labels$.label, paste0("v", 1:25))
  expect_equal(labels$.y, drawn(plot, "GeomSegment")$yend)
  fit <- pca_fit(named(noise(50, 200)))
  lengths <- fit$rotation[, 1:2]^2 %*% fit$sdev[1:2]^2
  expect_setequal(drawn_labels(autoplot(fit, "biplot")), rownames(lengths)[order(-lengths)[1:12]])
})

test_that("the circle shows correlations, also unscaled and after an oblique rotation", {
  fit <- pca_fit(mtcars)
  for (result in list(fit, pca_rotate(fit, 3, "promax"))) {
    arrows <- drawn(autoplot(result, type = "circle", choices = 2:3))
    expect_equal(cbind(arrows$xend, arrows$yend), unname(cor(mtcars, result$x[, 2:3])))
  }
})

test_that("pairs have a panel for each pair", {
  points <- drawn(autoplot(flowers, "pairs", colour = iris$Species, ellipse = TRUE))
  expect_equal(points$x, c(flowers$x[, c(1, 1, 2)]))
  expect_equal(points$y, c(flowers$x[, c(2, 3, 3)]))
  expect_identical(as.integer(points$PANEL), rep(1:3, each = 150))
})
