test_that("pca_compare() recognises the same solution from other tools", {
  skip_if_not_installed("psych")
  fit <- pca_fit(USArrests, scale. = TRUE)
  peers <- list(
    prcomp(USArrests[50:1, 4:1], scale. = TRUE),
    princomp(USArrests, cor = TRUE),
    psych::principal(USArrests, 3, rotate = "none")
  )
  for (peer in peers) {
    result <- pca_compare(fit, peer)
    expect_equal(c(result$loadings$tucker_value, result$scores$tucker_value), c(1, 1))
    expect_equal(result$variance$a, result$variance$b)
    expect_output(print(result), "^The same solution")
  }
  expect_true(pca_compare(pca_fit(t(mtcars)), prcomp(t(mtcars)))$same)
  expect_null(pca_compare(fit, pca_cov(cor(USArrests)))$scores)
  expect_output(print(pca_compare(fit, prcomp(USArrests))), "^Different")
  expect_output(print(pca_compare(fit, prcomp(USArrests[-1, ], scale. = TRUE), 2)), "^Not the same")
  expect_refusal(pca_compare(fit, "prcomp"), "`b` must be a fit", "argument")
})

test_that("tied components are judged by their subspace", {
  withr::local_seed(3)
  x <- planted(50, 6, c(3, 3, 3, 2, 1, 0.5))
  fit <- turned <- pca_fit(x)
  turn <- matrix(c(cos(0.3), sin(0.3), -sin(0.3), cos(0.3)), 2)
  turned$rotation[, 1:2] <- fit$rotation[, 1:2] %*% turn
  turned$x[, 1:2] <- fit$x[, 1:2] %*% turn
  expect_true(pca_compare(fit, prcomp(x))$same)
  result <- pca_compare(fit, turned, k = 4)
  expect_equal(result$loadings$tucker_value, (1 + cos(0.3)) / 2)
  expect_identical(result$tied, c(TRUE, TRUE, TRUE, FALSE))
  expect_lt(result$angle, 1e-10)
  expect_true(result$same)
  expect_equal(
    pca_compare(pca_fit(x[, 1:2]), pca_fit(x[, 1:2] %*% turn), k = 1)$angle,
    0.3 * 180 / pi
  )
})

test_that("a tie that k cuts through is judged by its whole span", {
  first <- pca_cov(diag(c(2, 2, 1, 1)))
  result <- pca_compare(first, pca_cov(diag(c(1, 1, 2, 2))), k = 1)
  expect_false(result$same)
  expect_equal(result$differences[["degrees"]], 90)

  turned <- first
  turned$rotation <- first$rotation[, c(2, 1, 4, 3)]
  for (k in 1:4) {
    cut <- keep_components(turned, k)
    expect_true(pca_compare(first, cut)$same)
    expect_true(pca_compare(cut, first)$same)
  }
  expect_true(pca_compare(turned$rotation, first)$same)
  expect_false(pca_compare(keep_components(first, 1), keep_components(turned, 1))$same)
})
