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
