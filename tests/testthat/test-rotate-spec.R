projected_methods <- names(Filter(function(takes) "eps" %in% takes, rotation_settings))

expect_same_loadings <- function(actual, expected, tolerance, label = NULL) {
  order <- tucker_congruence(actual, expected)$perm
  expect_same_up_to_sign(actual, expected[, order], tolerance, label)
}

test_that("each criterion has its minimum where GPArotation's is", {
  skip_if_not_installed("GPArotation")
  fit <- pca_cov(Harman74.cor)
  a <- pca_rotate(fit, 4, "none")$loadings
  peer <- function(method, start, normalize, ...) {
    settings <- switch(
      method,
      equamax = list(kappa = 4 / 48),
      parsimax = list(kappa = 3 / 26),
      simplimax = list(k = 24),
      list(...)
    )
    name <- if (method %in% c("equamax", "parsimax")) "cfT" else method
    arguments <- c(list(a, Tmat = start, normalize = normalize, eps = 1e-6), settings)
    unclass(do.call(getExportedValue("GPArotation", name), arguments)$loadings)
  }
  agrees <- function(method, normalize, ...) {
    rotated <- pca_rotate(fit, 4, method, normalize, ...)
    expected <- peer(method, unname(solve(t(rotated$rotmat))), normalize, ...)
    expect_same_loadings(rotated$loadings, expected, 1e-5, method)
    expect_equal(tcrossprod(rotated$structure, rotated$loadings), tcrossprod(a))
    expect_equal(unname(diag(rotated$phi)), rep(1, 4))
  }
  for (method in setdiff(projected_methods, "oblimax")) {
    agrees(method, TRUE)
    agrees(method, FALSE)
  }
  agrees("oblimin", TRUE, gam = -0.5)
  agrees("cfQ", TRUE, kappa = 0.3)
  agrees("geominT", FALSE, delta = 0.1)

  a <- a[, 1:2]
  for (method in c("oblimax", "geominQ")) {
    expected <- peer(method, diag(2), FALSE)
    expect_same_loadings(pca_rotate(fit, 2, method, FALSE)$loadings, expected, 1e-4, method)
  }
})

test_that("every rotation works on Thurstone's tests, in any unit", {
  skip_if_not_installed("psych")
  for (method in projected_methods) {
    rotated <- pca_rotate(pca_cov(psych::Thurstone), 3, method)
    expect_lt(max(abs(rotated$loadings)), 1.5, label = method)
    large <- pca_rotate(pca_cov(psych::Thurstone * 1e120), 3, method)
    expect_within(large$loadings / 1e60, rotated$loadings, 1e-6, method)
  }
})

test_that("oblique rotations recover a planted perfect cluster structure", {
  pattern <- kronecker(diag(3), c(0.9, 0.8, 0.7, 0.6)) %*% diag(c(1, 0.9, 0.8))
  phi <- matrix(c(1, 0.4, 0.2, 0.4, 1, 0.3, 0.2, 0.3, 1), 3)
  fit <- pca_cov(pattern %*% phi %*% t(pattern))
  for (method in c("oblimin", "cfQ", "geominQ", "bentlerQ", "infomaxQ", "oblimax")) {
    # Bentler's criterion is flat to the fourth order here, and delta biases geomin.
    rotated <- pca_rotate(fit, 3, method, eps = 1e-12)
    tolerance <- switch(method, geominQ = 1e-2, bentlerQ = 1e-3, 1e-5)
    expect_within(rotated$loadings, pattern, tolerance, method)
    expect_within(rotated$phi, phi, tolerance, method)
  }
  expect_within(pca_rotate(fit, 3, "simplimax", zeros = 24)$loadings, pattern, 1e-6)
})

test_that("settings take effect, and are checked by name", {
  fit <- pca_cov(Harman74.cor)
  rotated <- pca_rotate(fit, 4, "oblimin")
  expect_refusal(pca_rotate(fit, 4, "oblimin", maxit = 2), "did not converge", "convergence")
  resumed <- pca_rotate(fit, 4, "oblimin", maxit = 2, eps = 1e-7, Tmat = solve(t(rotated$rotmat)))
  expect_equal(resumed$loadings, rotated$loadings)

  withr::local_seed(1)
  seed <- .Random.seed
  smallest <- function(...) {
    sum(sort(pca_rotate(fit, 4, "simplimax", FALSE, ...)$loadings^2)[1:24])
  }
  expect_lt(smallest(randomStarts = 50), smallest())
  expect_identical(.Random.seed, seed)

  expect_refusal(pca_rotate(fit, 4, "oblimin", kappa = 1), "`kappa`.*takes `gam`", "argument")
  expect_refusal(pca_rotate(fit, 4, eps = 1), "`eps`.*no settings", "argument")
  expect_refusal(pca_rotate(fit, 4, "cfT", kappa = 2), "from 0 to 1", "argument")
  expect_refusal(pca_rotate(fit, 4, "cfT", Tmat = diag(3)), "3 columns", "argument")
  expect_refusal(pca_rotate(fit, 4, "cfT", Tmat = matrix(1, 4, 4)), "independent", "argument")
  expect_refusal(pca_rotate(fit, 2, "bifactorT"), "3 or more", "argument")
  expect_refusal(pca_rotate(fit, 4, "oblimin", gam = 5), "merged", "convergence")
})

test_that("an oblique solution is its own target", {
  fit <- pca_fit(mtcars, scale. = TRUE)
  promax <- pca_rotate(fit, 3, "promax")
  parts <- c("loadings", "phi", "x")
  expect_equal(pca_rotate(fit, target = promax)[parts], promax[parts])
  expect_equal(pca_rotate(fit, target = promax$loadings)[parts], promax[parts])
  graded <- pca_rotate(pca_fit(state.x77), 4, "oblimin")
  expect_equal(pca_rotate(pca_fit(state.x77), target = graded)$phi, graded$phi)
  expect_orthonormal(pca_rotate(fit, target = promax, oblique = FALSE)$rotmat)

  skip_if_not_installed("GPArotation")
  target <- round(promax$loadings)
  a <- pca_rotate(fit, 3, "none")$loadings
  start <- solve(t(promax$rotmat))
  peer <- GPArotation::targetQ(a, start, Target = target, eps = 1e-6)$loadings
  expect_within(pca_rotate(fit, target = target, oblique = TRUE)$loadings, unclass(peer), 1e-5)
})
