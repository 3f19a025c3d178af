two_factors <- cbind(c(0.85, 0.8, 0.75, 0.7, 0, 0, 0), c(0, 0, 0, 0.1, 0.7, 0.6, 0.6))

draw_items <- function(n, pattern = two_factors) {
  noise(n, 2) %*% t(pattern) + t(t(noise(n, 7)) * sqrt(1 - rowSums(pattern^2)))
}

test_that("bootstrap intervals cover near their level", {
  withr::local_seed(1)
  r <- tcrossprod(two_factors)
  diag(r) <- 1
  truth <- pca_rotate(pca_cov(r), 2)
  covered <- replicate(150, {
    boot <- pca_boot(
      draw_items(300),
      2,
      scale. = TRUE,
      rotate = "varimax",
      times = 200,
      level = 0.9
    )
    inside <- function(bounds, value) mean(bounds$lower <= value & value <= bounds$upper)
    values <- truth$pca$sdev[1:2]^2
    c(
      inside(boot, truth$loadings),
      inside(boot$eigenvalues, values),
      inside(boot$shares, values / 7)
    )
  })
  expect_within(rowMeans(covered), rep(0.9, 3), 0.05)
})

test_that("replicates are aligned before they are summarised", {
  skip_if_not_installed("psych")
  withr::local_seed(2)
  items <- psych::bfi[1:25]
  boot <- pca_boot(items, 5, scale. = TRUE, missing = "omit", rotate = "varimax", times = 200)
  expect_within(mean(boot$se), 0.024, 0.002)
  expect_identical(dimnames(boot$se), dimnames(boot$loadings))
  expect_identical(tidy(boot)$conf.low, c(t(boot$lower)))
  expect_output(print(boot), "200 replicates, 0 degenerate")
  for (missing in c("pairwise", "impute")) {
    other <- pca_boot(items, 5, scale. = TRUE, missing = missing, rotate = "varimax", times = 30)
    expect_within(mean(other$se), 0.023, 0.004)
  }
})

test_that("the standard error of an eigenvalue is that of normal theory", {
  withr::local_seed(3)
  boot <- pca_boot(noise(4000, 3) %*% diag(c(3, 2, 1)), 2, rotate = "procrustes", times = 400)
  expect_within(boot$eigenvalues$se / (c(9, 4) * sqrt(2 / 4000)), c(1, 1), 0.15)
})

test_that("resampling follows the seed and not the thread count", {
  run <- function(seed, threads) {
    withr::with_seed(
      seed,
      with_threads(
        threads,
        list(
          pca_boot(mtcars, 3, rotate = "promax", times = 50),
          pca_compare_groups(mtcars, mtcars$vs, 2, times = 50)
        )
      )
    )
  }
  expect_identical(run(1, 1), run(1, 2))
  expect_false(identical(run(1, 1)[[1]]$se, run(2, 1)[[1]]$se))
})

test_that("degenerate replicates are counted", {
  withr::local_seed(4)
  x <- cbind(noise(30, 3), rare = c(1, numeric(29)))
  expect_warning(boot <- pca_boot(x, 2, scale. = TRUE), class = "loadstone_warning_degenerate")
  expect_within(boot$degenerate / 1000, (29 / 30)^30, 0.05)
  expect_true(all(is.finite(boot$se)))
  expect_refusal(pca_boot(x, 2, times = 1e9), "4 GB", "argument")
  expect_refusal(pca_boot(x, 2, scaled = TRUE), "scaled", "argument")
})

test_that("the permutation test holds its size when only means and units differ, and has power", {
  withr::local_seed(5)
  group <- rep(c("a", "b"), c(60, 90))
  p <- replicate(300, {
    x <- draw_items(150)
    x[group == "b", 1:3] <- 3 * x[group == "b", 1:3] + 20
    result <- pca_compare_groups(x, group, 2, scale. = TRUE, times = 39)
    c(result$overall$p_value, result$congruence$p_matched[1])
  })
  expect_within(rowMeans(p <= 0.1), c(0.1, 0.1), 0.05)
  x <- rbind(draw_items(60), draw_items(90, two_factors[c(1, 2, 5, 6, 3, 4, 7), ]))
  expect_lt(pca_compare_groups(x, group, 2, times = 99)$overall$p_value, 0.05)
})

test_that("groups are compared after matching, pair by pair", {
  result <- pca_compare_groups(iris[1:4], iris$Species, 2, rotate = "varimax", times = 0)
  solutions <- lapply(split(iris[1:4], iris$Species), function(x) pca_rotate(pca_fit(x), 2))
  last <- result$congruence[5:6, ]
  expect_identical(c(last$a[1], last$b[1]), c("versicolor", "virginica"))
  expect_equal(
    last$matched,
    abs(pca_compare(solutions[[2]], solutions[[3]])$loadings$tucker_vector)
  )
  turned <- pca_rotate(solutions[[3]]$pca, target = solutions[[2]])
  expect_equal(last$procrustes, pca_compare(solutions[[2]], turned)$loadings$tucker_vector)
  expect_output(print(result), "setosa +versicolor")
  expect_refusal(pca_compare_groups(mtcars, mtcars$carb, 2), 'Group "6" has 1 row', "value")
  expect_refusal(
    pca_compare_groups(mtcars, mtcars$vs, 2, scale. = TRUE),
    'group "0".*"vs"',
    "value"
  )
  expect_refusal(pca_compare_groups(mtcars, 1:2, 2), "32 rows", "argument")
})
