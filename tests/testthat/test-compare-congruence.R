test_that("congruence is the cosine, at any unit, and 0 for a zero column", {
  expect_equal(tucker_congruence(c(1, 0), c(-3, 4))$tucker_vector, -0.6)
  expect_equal(tucker_congruence(c(1e-170, 0), c(-3e170, 4e170))$tucker_value, 0.6)
  expect_equal(tucker_congruence(cbind(1:3, 0), cbind(0, 1:3))$tucker_vector, c(1, 0))
})

test_that("a planted order and planted signs are found among 500 columns", {
  withr::local_seed(1)
  a <- noise(600, 500)
  order <- sample(500)
  signs <- sample(c(-1, 1), 500, replace = TRUE)
  result <- tucker_congruence(a, t(t(a) * signs)[, order])
  expect_identical(result$perm, order(order))
  expect_equal(result$tucker_vector, signs)
})

test_that("the matching is as good as clue's, also with unequal sets and ties", {
  skip_if_not_installed("clue")
  withr::local_seed(2)
  for (i in 1:60) {
    a <- round(noise(6, sample(20, 1)))
    b <- round(noise(6, sample(20, 1)))
    result <- tucker_congruence(a, b)
    size <- abs(if (ncol(a) > ncol(b)) t(result$matrix) else result$matrix)
    best <- clue::solve_LSAP(size, maximum = TRUE)
    expect_equal(result$tucker_value, mean(size[cbind(seq_along(best), best)]))
    expect_length(unique(na.omit(result$perm)), min(ncol(a), ncol(b)))
  }
  expect_identical(tucker_congruence(diag(3), diag(3)[, 2:1], match = FALSE)$perm, c(1L, 2L, NA))
})

test_that("rows are matched by name", {
  a <- pca_fit(mtcars)$rotation
  expect_equal(tucker_congruence(a, a[11:1, ])$tucker_value, 1)
  expect_refusal(tucker_congruence(a, a[-2, ]), 'no row named "cyl"', "names")
  expect_refusal(tucker_congruence(a, unname(a[-2, ])), "11 rows, not 10", "names")
  expect_refusal(tucker_congruence(a, replace(a, 13, NA)), '`b`.*"cyl".*"PC2"', "value")
  expect_output(print(tucker_congruence(a, -a)), "congruence: 1.0000.*PC1 +PC1 +-1.0000")
})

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
