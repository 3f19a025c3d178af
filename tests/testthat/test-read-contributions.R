test_that("the decathlon gives FactoMineR's numbers, with weights too", {
  events <- example_data("decathlon", "FactoMineR")[1:10]
  first <- tidy(pca_fit(events, scale. = TRUE), "contributions")[1, ]
  expect_named(first, c("column", "PC", "correlation", "cos2", "contribution"))
  expect_identical(first$column, "100m")
  expect_identical(c(round(first$contribution, 2), round(first$cos2, 3)), c(18.34, 0.6))
  for (weights in list(NULL, rep(1:3, length.out = 41))) {
    for (scale in c(TRUE, FALSE)) {
      fit <- pca_fit(events, scale. = scale, weights = weights, rank. = 4)
      peer <- FactoMineR::PCA(events, scale, ncp = 4, row.w = weights, graph = FALSE)
      variables <- tidy(fit, "contributions")
      expect_equal(abs(variables$correlation), abs(c(t(peer$var$cor))))
      expect_equal(variables$contribution, c(t(peer$var$contrib)))
      rows <- tidy(fit, "row_contributions")
      expect_equal(rows$cos2, c(t(peer$ind$cos2)))
      expect_equal(rows$contribution, c(t(peer$ind$contrib)))
    }
  }
})

test_that("leading components read as those of the full fit, in any unit", {
  full <- pca_fit(USArrests)
  for (part in c("contributions", "row_contributions")) {
    expected <- tidy(full, part)
    expected <- expected[expected$PC <= 2, ]
    for (unit in c(1, 1e-150, 1e150)) {
      expect_equal(as.list(tidy(pca_top(USArrests * unit, 2), part)), as.list(expected))
    }
  }
  expect_equal(tidy(full, "contributions")$correlation, c(t(cor(USArrests, full$x))))
})

test_that("rows left out and constant variables are missing, and spoil nothing else", {
  fit <- pca_fit(~., data.frame(airquality[1:4], one = 1), na.action = na.exclude, rank. = 2)
  rows <- tidy(fit, "row_contributions")
  expect_identical(is.na(rows$cos2), rep(!complete.cases(airquality), each = 2))
  expect_equal(sum(rows$contribution[rows$PC == 2], na.rm = TRUE), 100)
  expect_identical(is.na(tidy(fit, "contributions")$cos2), rep(c(FALSE, TRUE), c(8, 2)))
})

test_that("`top` keeps each component's largest, first", {
  fit <- pca_fit(mtcars, scale. = TRUE, rank. = 2)
  largest <- c(apply(-abs(fit$rotation), 2, function(sizes) names(sort(sizes))[1:3]))
  for (part in c("rotation", "contributions")) {
    expect_identical(tidy(fit, part, top = 3)$column, largest)
  }
  expect_equal(tidy(fit, "rotation", top = 3)$value[4:6], unname(fit$rotation[largest[4:6], 2]))
  expect_identical(nrow(tidy(fit, "rotation", top = 99)), 22L)
  expect_refusal(tidy(fit, "eigenvalues", top = 3), "no effect", "argument")
})

test_that("an outlier's terms add up to its distances, and point at the planted fault", {
  withr::local_seed(1)
  x <- named(noise(100, 2) %*% noise(2, 12) + 0.1 * noise(100, 12))
  new <- x[1:3, ]
  new[2, 7] <- new[2, 7] + 3
  new[3, 1] <- NA
  fits <- list(
    pca_fit(x, scale. = TRUE, missing = "mean"),
    pca_top(x, 3, scale. = TRUE, clip = 2.5, missing = "mean"),
    pca_fit(replace(x, 5, NA), rank. = 2, missing = "impute")
  )
  for (fit in fits) {
    terms <- tidy(fit, "outlier_contributions", newdata = new, k = 2)
    distances <- pca_outliers(fit, new, k = 2)
    expect_equal(c(rowsum(terms$t2, terms$row)), distances$t2)
    expect_equal(c(rowsum(terms$q, terms$row)), distances$q)
  }
  expect_identical(
    tidy(fit, "outlier_contributions", newdata = new[2, ], k = 2, top = 1)$column,
    "v7"
  )
  expect_refusal(tidy(fit, "outlier_contributions", k = 2), "newdata", "value")
  own <- tidy(fits[[1]], "outlier_contributions", k = 2)
  expect_equal(own, tidy(fits[[1]], "outlier_contributions", newdata = x, k = 2))
})
