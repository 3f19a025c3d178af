spiked <- function(n, p, sd = c(5, 4, 3)) noise(n, p) * rep(c(sd, rep(1, p - length(sd))), each = n)

degrees_between <- function(a, b) acos(min(svd(crossprod(a, b))$d, 1)) * 180 / pi

flagged <- function(fit, ...) which(pca_outliers(fit, ..., level = 0.975)$outlier)

test_that("the spiked octane samples are flagged, and at most two others", {
  skip_if_not_installed("rrcov")
  octane <- get(utils::data("octane", package = "rrcov", envir = environment()))
  fit <- pca_robust(octane[-1], 2)
  alcohol <- c(25, 26, 36:39)
  expect_equal(unname(which(!fit$kept)), alcohol)
  expect_true(all(alcohol %in% flagged(fit)))
  expect_lte(length(flagged(fit)), 8)
})

test_that("the planted rows of hbk are flagged", {
  skip_if_not_installed("robustbase")
  expect_equal(flagged(pca_robust(robustbase::hbk[1:3], 3)), 1:14)
  # One clean row of 61 is beyond even the normal limit of Q, as a level of 0.975 allows.
  expect_equal(flagged(pca_robust(robustbase::hbk[1:3], 2)), c(1:14, 53))
})

test_that("a fifth of the rows, shifted together, do not turn the subspace", {
  withr::local_seed(1)
  for (shape in list(c(200, 10), c(2000, 40), c(100, 300))) {
    for (shift in list(c(0, 0, 0, 10), c(25, 0, 0, 10), c(0, 0, 0, 1e8))) {
      x <- spiked(shape[1], shape[2])
      moved <- seq_len(shape[1] / 5)
      x[moved, 1:4] <- x[moved, 1:4] + rep(shift, each = length(moved))
      clean <- pca_top(x[-moved, ], 3)$rotation
      fit <- pca_robust(x, 3)
      expect_gt(degrees_between(pca_top(x, 3)$rotation, clean), 15)
      expect_lt(degrees_between(fit$rotation, clean), 10)
      expect_false(any(fit$kept[moved]))
      expect_gte(mean(moved %in% flagged(fit)), 0.9)
    }
  }
})

test_that("it is the ordinary fit of the kept rows, whatever the seed, order, unit or threads", {
  withr::local_seed(2)
  x <- spiked(1500, 8)
  x[1:150, ] <- 12 * noise(150, 8)
  seed <- .Random.seed
  fit <- pca_robust(x, 2, scale. = TRUE)
  expect_identical(.Random.seed, seed)
  expect_s3_class(fit, c("loadstone_robust", "loadstone"), exact = TRUE)
  expect_same_fit(fit, pca_top(x[fit$kept, ], 2, scale. = TRUE))
  expect_equal(c(fit$n, fit$n_effective), c(1500, sum(fit$kept)))
  expect_equal(predict(fit, x), fit$x)
  order <- sample(1500)
  expect_identical(pca_robust(x[order, ], 2, scale. = TRUE)$kept, fit$kept[order])
  expect_identical(with_threads(1, pca_robust(x, 2, scale. = TRUE)), fit)
  kept <- pca_robust(x, 2)$kept
  for (other in list(x * 1e140, x * 1e-140, x + 1e9)) {
    expect_identical(pca_robust(other, 2)$kept, kept)
  }
})

test_that("weights count as shares, and rows of weight zero as absent", {
  withr::local_seed(3)
  x <- spiked(100, 5)
  x[1:60, 5] <- x[1:60, 5] + 30
  expect_false(any(pca_robust(x, 2, weights = rep(c(1, 10), c(60, 40)))$kept[1:60]))
  fit <- pca_robust(x, 2, weights = rep(0:1, c(52, 48)))
  expect_identical(fit$kept, c(logical(52), pca_robust(x[53:100, ], 2)$kept))
  expect_equal(fit$n, 48)
})

test_that("the limits hold their rate on clean data, for fitted and for new rows", {
  withr::local_seed(4)
  for (shape in list(c(50, 8), c(300, 12), c(50, 200))) {
    rates <- rowMeans(replicate(30, {
      fit <- pca_robust(spiked(shape[1], shape[2]), 3)
      judged <- list(pca_outliers(fit), pca_outliers(fit, spiked(100, shape[2])))
      sapply(judged, function(o) c(mean(o$t2 > o$t2_limit), mean(o$q > o$q_limit)))[1:4]
    }))
    expect_within(rates, rep(0.055, 4), 0.025, toString(shape))
  }
})

test_that("tied values are not taken for an exact fit", {
  withr::local_seed(6)
  for (shape in list(c(2, 0.5), c(10, 0.1), c(6, 0.2))) {
    x <- matrix(rbinom(500 * shape[1], 1, shape[2]), 500)
    expect_gte(mean(pca_robust(x, 2)$kept), 0.97)
  }
})

test_that("rows off an exact plane are found, and bad input is named", {
  withr::local_seed(5)
  x <- noise(60, 2) %*% noise(2, 6)
  x[1:6, ] <- x[1:6, ] + 0.01 * noise(6, 6)
  expect_equal(which(!pca_robust(x, 2)$kept), 1:6)
  x[1:31, ] <- rep(x[1, ], each = 31)
  expect_refusal(pca_robust(x, 2), "More than half of the rows.*identical", "value")
  rare <- cbind(named(noise(60, 3)), rare = rep(1:0, c(3, 57)))
  rare[1:3, 1] <- 50
  expect_refusal(pca_robust(rare, 2, scale. = TRUE), '"rare".*only outlying rows', "value")
  expect_equal(nrow(pca_robust(rare, 2, scale. = TRUE, constant = "drop")$rotation), 3)
  expect_refusal(pca_robust(noise(8, 5), 3), "`k`.*from 1 to 2", "argument")
  expect_refusal(pca_robust(x), "`k`", "argument")
  expect_refusal(pca_robust(x, 2, alpha = 0.3), "`alpha`", "argument")
  expect_refusal(pca_robust(cov.wt(x), 2), "no rows at hand", "argument")
  expect_refusal(pca_robust(x, 2, correlation = "spearman"), "ranks hide", "argument")
})
