fit <- pca_fit(mtcars, scale. = TRUE)
z <- scale(mtcars)

expect_same_solution <- function(a, b, shares = TRUE) {
  result <- pca_compare(a, b)
  expect_true(result$same)
  expect_true(pca_compare(b, a)$same)
  expect_equal(result$variance$b, result$variance$a * if (shares) 1 else NA, tolerance = 1e-6)
}

test_that("decompositions are accepted, with shares only where the total is known", {
  for (whole in list(svd(z), svd(z, 0, 3), La.svd(z), eigen(cor(mtcars)))) {
    expect_same_solution(fit, whole)
  }
  expect_same_solution(pca_fit(t(z), center = FALSE), svd(t(z)))
  altered <- svd(z)
  altered$d[1] <- 2 * altered$d[1]
  expect_false(pca_compare(fit, altered)$same)
  expect_refusal(pca_compare(fit, replace(fit, "format_version", 99L)), "`b` was saved", "type")
  expect_refusal(pca_compare(fit, list(d = 1)), "`b` must be a fit", "argument")

  skip_if_not_installed("RSpectra")
  expect_same_solution(fit, RSpectra::svds(z, 3), shares = FALSE)
  expect_same_solution(fit, RSpectra::eigs_sym(cor(mtcars), 3), shares = FALSE)
  expect_false(pca_compare(fit, replace(RSpectra::svds(z, 3), "d", list(3:1)))$same)
})

test_that("irlba's and FactoMineR's fits have their true shares", {
  skip_if_not_installed("irlba")
  withr::local_seed(1)
  expect_same_solution(fit, irlba::prcomp_irlba(mtcars, 2, scale. = TRUE))
  expect_same_solution(fit, irlba::irlba(z, 2, tol = 1e-10), shares = FALSE)
  skip_if_not_installed("FactoMineR")
  expect_same_solution(fit, FactoMineR::PCA(mtcars[32:1, 11:1], graph = FALSE))
})

test_that("a factor analysis has the shares of its communalities, however it is rotated", {
  for (rotation in c("none", "varimax", "promax")) {
    factors <- factanal(mtcars, 3, rotation = rotation)
    shares <- pca_compare(fit, factors)$variance$b
    expect_equal(shares[3], 1 - mean(factors$uniquenesses), tolerance = 1e-4)
  }
})

test_that("oblique solutions are compared with their correlations", {
  a <- pca_rotate(fit, 3, "none")$loadings
  promax <- pca_rotate(fit, 3, "promax")
  expect_same_solution(promax, promax(varimax(a, eps = 1e-15)$loadings[]), shares = FALSE)
  expect_true(pca_compare(promax, pca_rotate(fit, 3, "promax", flip = 2))$same)
  uncorrelated <- list(loadings = promax$loadings, rotmat = diag(3))
  result <- pca_compare(promax, uncorrelated)
  expect_false(result$same)
  expect_equal(result$differences[["correlation"]], max(abs(promax$phi - diag(3))))
  expect_output(print(result), "Correlations of components differ")

  skip_if_not_installed("psych")
  skip_if_not_installed("GPArotation")
  oblimin <- pca_rotate(fit, 3, "oblimin", normalize = FALSE)
  expect_same_solution(oblimin, psych::principal(mtcars, 3, rotate = "oblimin", eps = 1e-7))
  expect_same_solution(oblimin, GPArotation::oblimin(a, eps = 1e-7), shares = FALSE)
})

test_that("the verdict says how near psych's loosely converged varimax is", {
  skip_if_not_installed("psych")
  for (data in list(mtcars, na.omit(psych::bfi[1:25]))) {
    result <- pca_compare(pca_rotate(pca_fit(data, scale. = TRUE), 3), psych::principal(data, 3))
    expect_output(print(result), "^Nearly the same solution: loadings within 0[.][0-9]+ degrees")
  }
})
