test_that("summaries serve every centring, shape and unit", {
  skip_if_not_installed("Matrix")
  withr::local_seed(2)
  for (x in list(noise(40, 5) + 3, noise(8, 30) + 3, noise(6, 6) * 1e-150, noise(30, 3) * 1e150)) {
    parts <- c(
      pca_moments(x[1, , drop = FALSE]),
      pca_moments(as_sparse(x[2:4, ])),
      pca_moments(x[-(1:4), ])
    )
    for (center in list(TRUE, FALSE, x[2, ] / 2)) {
      fit <- pca_fit(parts, center = center, rank. = 3)
      expected <- pca_fit(x, center = center, rank. = 3)
      expect_within(fit$sdev / expected$sdev[1], expected$sdev / expected$sdev[1], 1e-13)
      expect_equal(fit$rotation, expected$rotation)
    }
  }
  expect_refusal(
    pca_fit(
      c(pca_moments(cbind(a = 1:3, b = 0.1)), pca_moments(cbind(b = 0.1, a = 1:7))),
      scale. = TRUE
    ),
    '"b"',
    "value"
  )
})

test_that("a count above 2^31 is kept", {
  moments <- pca_moments(USArrests)
  for (i in 1:30) {
    moments <- c(moments, moments)
  }
  expect_identical(moments$n, 50 * 2^30)
  expect_equal(pca_fit(moments)$sdev, prcomp(USArrests)$sdev * sqrt(49 / 50))
  expect_equal(coef(pca_regress(Murder ~ ., moments, k = 3)), coef(lm(Murder ~ ., USArrests)))
  expect_output(print(moments), "4 variables in 53,687,091,200 rows")
})

test_that("workers of a cluster can summarise their parts", {
  skip_on_cran()
  withr::local_seed(3)
  cluster <- parallel::makePSOCKcluster(2, master = "127.0.0.1")
  withr::defer(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))
  data <- hard_tables()$offset
  parts <- parallel::parLapply(cluster, split(data, rep(1:3, 1000)), pca_moments)
  expect_fit_of_rows(function() Reduce(c, parts), data)
})
