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
