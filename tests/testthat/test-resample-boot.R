test_that("bootstrap intervals cover near their level", {
  withr::local_seed(1)
  r <- tcrossprod(two_factors)
  diag(r) <- 1
  truth <- pca_rotate(pca_cov(r), 2)
  covered <- replicate(150, {
    boot <- pca_boot(
      draw_items(300, two_factors),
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

test_that("intervals cover under ties, which are marked", {
  withr::local_seed(6)
  for (values in list(c(4.2, 4, 1, 1, 1, 1), c(4, 4, 4, 4, 4, 1))) {
    truth <- diag(sqrt(values))[, 1:2]
    covered <- replicate(40, {
      boot <- pca_boot(noise(200, 6) %*% diag(sqrt(values)), 2, times = 99)
      signed <- truth * rep(sign(diag(boot$loadings)), each = 6)
      c(
        mean((boot$lower <= signed & signed <= boot$upper)[1:2, ]),
        with(boot$eigenvalues, lower[1] <= values[1] && values[1] <= upper[1]),
        boot$tied[1]
      )
    })
    expect_gte(min(rowMeans(covered)), 0.9)
  }
  boot <- pca_boot(planted(300, 5, c(9, 3, 2.9, 1, 0.2)), 4, times = 50)
  expect_identical(boot$tied, c(FALSE, TRUE, TRUE, FALSE))
  expect_output(print(boot), "cannot tell PC2 and PC3 from")
  expect_identical(as.data.frame(boot)$PC3_upper, unname(boot$upper[, 3]))
})

test_that("well separated components have the intervals of normal theory", {
  withr::local_seed(7)
  boot <- pca_boot(noise(2000, 3) %*% diag(c(3, 2, 1)), 2, times = 600)
  widths <- with(boot$eigenvalues, log(upper / lower))
  expect_within(widths / (2 * 1.96 * sqrt(2 / 2000)), c(1, 1), 0.12)
  expect_within(mean((boot$upper - boot$lower) / (2 * 1.96 * boot$se)), 1, 0.06)
})

test_that("extreme units give the same intervals, or the range error", {
  lower <- function(unit) {
    withr::with_seed(1, pca_boot(USArrests * unit, 3, times = 20))$lower / unit
  }
  for (unit in c(1e-148, 1e148)) expect_equal(lower(unit), lower(1))
  for (unit in c(1e-165, 1e160)) expect_refusal(lower(unit), "1e-150 and 1e150", "value")
})
