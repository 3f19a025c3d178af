test_that("an incomplete row gets missing scores, and only that row", {
  x <- replace(as.matrix(USArrests), 2, NA)
  expect_warning(scores <- predict(pca_fit(USArrests), x), '1 of 50.*missing = "impute"')
  expect_identical(unname(which(rowSums(is.na(scores)) == 4)), 2L)
})

test_that("the output of scale() is treated as the data it is", {
  x <- scale(USArrests)
  fit <- pca_fit(x)
  expect_false(fit$scale)
  expect_equal(predict(fit, x), fit$x)
})

test_that("fitted() rebuilds the data, and leaves the variance of the dropped components", {
  x <- as.matrix(USArrests)
  expect_equal(fitted(pca_fit(x, scale. = TRUE)), x)
  fit <- pca_fit(x)
  expect_equal(sum((x - fitted(fit, k = 2))^2) / 49, sum(fit$sdev[3:4]^2))
  expect_equal(fitted(fit, 1, newdata = x[1:2, ]), fitted(fit, 1)[1:2, ])
  expect_refusal(fitted(fit, k = 5), "from 1 to 4", "argument")
  expect_refusal(predict(pca_fit(x, retx = FALSE)), "no scores", "value")
})

test_that("keeping a share, whitening and mapping back are three calls", {
  fit <- pca_fit(mtcars, scale. = TRUE, threshold = 0.95)
  for (newdata in list(NULL, mtcars)) {
    white <- predict(fit, newdata, whiten = TRUE)
    expect_equal(cov(white), diag(6), ignore_attr = TRUE)
    expect_equal(fitted(fit, scores = white), fitted(fit))
    expect_equal(predict(fit, newdata, k = 2), fit$x[, 1:2])
  }
  expect_equal(fitted(fit, scores = white[1:3, 1:2], whiten = TRUE), fitted(fit, 2)[1:3, ])
  expect_refusal(fitted(fit, scores = white * 2), "whitened and then changed", "argument")
  expect_equal(fitted(fit, scores = as.data.frame(fit$x[, 3:1])), fitted(fit, 3))
  expect_equal(fitted(fit, scores = c(0, 0))[1, ], colMeans(mtcars))
  expect_refusal(fitted(fit, scores = fit$x[, 2:3]), '"PC1"', "names")
  expect_identical(ncol(predict(pca_fit(t(mtcars)), whiten = TRUE)), 10L)
  expect_refusal(predict(fit, missing = "mean"), "no effect", "argument")
})

test_that("residuals are the rows less their reconstruction", {
  x <- as.matrix(mtcars)
  fit <- pca_fit(x, scale. = TRUE)
  expect_equal(residuals(fit, x, 3), x - fitted(fit, 3))
  expect_equal(residuals(fit, k = 3), x - fitted(fit, 3))
  expect_refusal(residuals(pca_fit(x, rank. = 3)), "newdata", "value")
  gappy <- replace(x, 2, NA)
  expect_equal(
    residuals(fit, gappy, 3, missing = "mean"),
    gappy - fitted(fit, 3, gappy, missing = "mean")
  )
})
