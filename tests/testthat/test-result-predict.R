test_that("new data are matched by name in every form", {
  skip_if_not_installed("Matrix")
  fit <- pca_fit(USArrests, scale. = TRUE)
  x <- as.matrix(USArrests)
  forms <- list(
    x[, 4:1],
    cbind(note = "a", USArrests[4:1]),
    as_sparse(cbind(z = 1, z = 2, x[, 4:1]))
  )
  for (form in forms) {
    expect_equal(predict(fit, form), fit$x)
  }
  expect_equal(predict(fit, USArrests[7, ]), fit$x[7, , drop = FALSE])
  expect_equal(predict(fit, x[7, 4:1])[1, ], fit$x[7, ])
  expect_equal(c(predict(fit, unname(x))), c(fit$x))
  expect_identical(dim(predict(fit, USArrests[0, ])), c(0L, 4L))
  expect_refusal(predict(fit, x[, -2]), 'no column named "Assault"', "names")
  expect_refusal(predict(fit, cbind(x, Rape = 1)), '"Rape" is duplicated', "names")
  expect_refusal(predict(fit, unname(x[, -2])), "4 columns, not 3", "names")
  expect_refusal(predict(fit, new_data = x), "new_data", "argument")
})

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

test_that("gaps and absent variables in new rows are filled as asked", {
  x <- as.matrix(USArrests)
  gappy <- replace(x, col(x) == 2, NA)
  at_mean <- replace(x, col(x) == 2, mean(x[, 2]))
  for (center in c(TRUE, FALSE)) {
    fit <- pca_fit(x, center = center, scale. = TRUE)
    expect_equal(predict(fit, gappy, missing = "mean"), predict(fit, at_mean))
    expect_equal(predict(fit, x[, -2], absent = "mean"), predict(fit, at_mean))
    chunks <- predict(fit, chunk_source(list(x[1:9, -2], x[-(1:9), -2])), absent = "mean")
    expect_equal(drain(chunks), predict(fit, at_mean))
  }
  fit <- pca_fit(x, scale. = TRUE)
  regressed <- replace(x, col(x) == 2, fitted(lm(Assault ~ ., USArrests)))
  expect_equal(predict(fit, gappy, missing = "impute"), predict(fit, regressed))
  expect_refusal(predict(fit, gappy, missing = "fail"), '"Alabama".*"Assault"', "value")
  expect_refusal(predict(fit, x[, -2]), '"Assault".*absent', "names")
  logged <- pca_fit(~ log(Assault) + Murder, USArrests)
  expect_equal(
    predict(logged, USArrests[1], absent = "mean"),
    predict(logged, transform(USArrests, Assault = exp(mean(log(Assault)))))
  )
})

test_that("every kind of result streams a source", {
  open <- function() chunk_source(unname(split(mtcars, rep(1:3, c(5, 15, 12)))))
  fit <- pca_fit(mtcars[-1], scale. = TRUE)
  regression <- pca_regress(mpg ~ log(hp) + factor(cyl) + wt, mtcars, 2)
  expect_equal(drain(predict(pca_rotate(fit, 2), open())), pca_rotate(fit, 2)$x)
  expect_equal(
    drain(predict(regression, open(), "prediction")),
    predict(regression, mtcars, "prediction")
  )
  expect_equal(drain(predict(regression, open(), keep = "am"))$fit, unname(fitted(regression)))
  expect_equal(drain(pca_outliers(fit, open(), 2))$q, pca_outliers(fit, mtcars, 2)$q)
})
