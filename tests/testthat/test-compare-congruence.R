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

test_that("comparisons and congruences are tables", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  result <- pca_compare(fit, pca_fit(USArrests), k = 2)
  partners <- pca_fit(USArrests)$rotation[, result$loadings$perm]
  expect_equal(as.data.frame(result)$loadings, unname(abs(colSums(fit$rotation[, 1:2] * partners))))
  expect_equal(tidy(result)$cumulative_a, cumsum(fit$sdev[1:2]^2) / 4)
  pairs <- tucker_congruence(fit$rotation[, 1:2], -fit$rotation[, 2:1])
  expected <- data.frame(a = c("PC1", "PC2"), b = c("PC1", "PC2"), congruence = -1)
  expect_equal(as.data.frame(pairs), expected)
  expect_equal(as.data.frame(tidy(pairs)), expected)
})

test_that("repeated names match by position, but only in the same order", {
  x <- as.matrix(USArrests)
  colnames(x)[2] <- colnames(x)[1]
  rownames(x)[2] <- rownames(x)[1]
  fit <- pca_fit(x)
  result <- pca_compare(fit, prcomp(x))
  expect_true(result$same)
  expect_equal(result$scores$tucker_value, 1)
  expect_equal(tucker_congruence(fit$rotation, -fit$rotation)$tucker_vector, rep(-1, 4))
  expect_refusal(tucker_congruence(fit$rotation, fit$rotation[4:1, ]), "Murder", "names")
})
