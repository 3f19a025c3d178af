fit <- pca_fit(mtcars, scale. = TRUE)
rotated <- pca_rotate(fit, 3, "oblimin")

test_that("the structure holds the correlations of variables and scores", {
  expect_equal(rotated$structure, cor(mtcars, rotated$x))
  expect_equal(tidy(rotated, "structure")$value, c(t(rotated$structure)))
  described <- summary(rotated)
  expect_equal(described$structure, rotated$structure[described$table$variable, ])
  expect_output(print(described), "Pattern.*Structure.*Cumulative.*Correlations of")
  expect_null(summary(pca_rotate(fit, 3))$structure)
})

test_that("components can be named and flipped", {
  names <- c("size", "speed", "gears")
  signs <- c(1, -1, 1)
  for (flip in list(2, "speed", "RC2", signs < 0)) {
    named <- pca_rotate(fit, 3, "oblimin", names = names, flip = flip)
    for (part in c("loadings", "structure", "x")) {
      expect_equal(named[[part]], `colnames<-`(t(t(rotated[[part]]) * signs), names))
    }
    expect_equal(named$phi, rotated$phi * outer(signs, signs), ignore_attr = TRUE)
    expect_equal(predict(named, mtcars), named$x)
  }
  expect_refusal(pca_rotate(fit, 2, names = c("a", "a")), "2 distinct names", "argument")
  for (flip in list(3, "RC3", NA, -1, TRUE)) {
    expect_refusal(pca_rotate(fit, 2, flip = flip), "`flip`.*RC1, RC2", "argument")
  }
})

test_that("the wide table is sorted, with communalities and labels", {
  labelled <- rotated
  labelled$pca$labels <- setNames(paste("About", names(mtcars)), names(mtcars))
  table <- as.data.frame(labelled)
  expect_named(table, c("variable", "label", "RC1", "RC2", "RC3", "communality"))
  expect_identical(table$label, paste("About", table$variable))
  expect_equal(as.matrix(table[3:5]), rotated$loadings[table$variable, ], ignore_attr = TRUE)
  expect_equal(table$communality, unname(rotated$communality[table$variable]))
  expect_false(is.unsorted(max.col(abs(table[3:5]))))
  expect_equal(as.data.frame(tidy(labelled, "wide")), table)
  expect_identical(as.data.frame(rotated, sort = FALSE)$variable, names(mtcars))
  expect_output(print(labelled), "mpg +About mpg")
  expect_true(pca_compare(rotated, table)$same)

  top <- tidy(rotated, top = 2)
  expect_equal(abs(top$value), c(apply(abs(rotated$loadings), 2, sort, TRUE)[1:2, ]))
})

test_that("a rotation from the first release has a summary and a structure", {
  saved <- readRDS(test_path("fixtures", "format-1.rds"))
  expect_equal(summary(saved$rotation), summary(pca_rotate(saved$fit, 2, "promax")))
  expect_equal(tidy(saved$comparison)$loadings, abs(saved$comparison$loadings$tucker_vector))
})

test_that("a rotation scores a source chunk by chunk, and keeps the data's labels", {
  chunks <- split(mtcars, rep(1:2, each = 16))
  source <- function() {
    chunk <- if (length(chunks) > 0L) chunks[[1L]]
    chunks <<- chunks[-1L]
    chunk
  }
  scores <- predict(rotated, source)
  expect_equal(rbind(scores(), scores()), rotated$x)
  expect_null(scores())

  cars <- mtcars
  attr(cars$mpg, "label") <- "Miles a gallon"
  table <- as.data.frame(pca_rotate(pca_fit(cars), 2), sort = FALSE)
  expect_identical(table$label[1], "Miles a gallon")
})
