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
