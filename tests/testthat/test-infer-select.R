test_that("the rules give the known counts for the bfi items, from rows or from the matrix", {
  skip_if_not_installed("psych")
  withr::local_seed(1)
  items <- na.omit(psych::bfi[1:25])
  withr::local_options(mc.cores = 1)
  capture.output(peer <- psych::fa.parallel(items, fa = "pc", plot = FALSE))
  map <- suppressWarnings(psych::vss(items, n = 7, fm = "pc", plot = FALSE))$map
  for (result in list(pca_select(items, scale. = TRUE), pca_select(cor(items), n = nrow(items)))) {
    expect_identical(result$k[c("kaiser", "map")], c(kaiser = 6L, map = 5L))
    expect_lte(abs(result$k[["parallel"]] - peer$ncomp), 1)
    expect_equal(result$table$map[1:7], map)
  }
})

test_that("a planted rank is found in any unit, tall and wide", {
  withr::local_seed(2)
  for (shape in list(c(300, 40), c(40, 300))) {
    x <- planted(shape[1], shape[2], c(30, 28, 26)) + noise(shape[1], shape[2])
    for (unit in c(1, 1e-100)) {
      expect_identical(unname(pca_select(x * unit)$k[3:6]), rep(3L, 4))
    }
    variances <- prcomp(x)$sdev^2
    expect_identical(pca_select(x)$k[["kaiser"]], sum(variances > mean(apply(x, 2, var))))
  }
  expect_identical(
    unname(pca_select(noise(200, 20))$k[c("parallel", "map", "gavish_donoho")]),
    integer(3)
  )
})

test_that("the line is the 95th percentile of simulated data", {
  withr::local_seed(3)
  for (n in c(5, 30)) {
    simulated <- replicate(1000, eigen(cor(noise(n, 6)), TRUE, TRUE)$values[1:4])
    line <- pca_select(diag(6), n = n, times = 5000)$table$parallel[1:4]
    expect_within(line / apply(simulated, 1, quantile, 0.95), rep(1, 4), 0.07)
  }
})

test_that("the hard threshold is the published 2.858 medians for a square matrix", {
  found <- pca_select(pca_cov(diag(c(2.859, 2.857, rep(1, 98))^2), n = 101), times = 1)
  expect_identical(found$k[["gavish_donoho"]], 1L)
})

test_that("noise with gaps, weights or heavy tails has a component one time in twenty", {
  withr::local_seed(4)
  finds <- function(x, ...) pca_select(x, ..., scale. = TRUE, times = 19)$k[["parallel"]] > 0
  rates <- rowMeans(replicate(40, c(
    finds(with_holes(noise(80, 6), 0.2), missing = "pairwise"),
    finds(with_holes(noise(80, 6), 0.2), missing = "impute", rank. = 1),
    finds(noise(80, 6), weights = rlnorm(80)),
    finds(matrix(rlnorm(20 * 60, sdlog = 1.5), 20))
  )))
  expect_lte(max(rates), 0.15)
  items <- with_holes(draw_items(300), 0.2)
  found <- pca_select(items, missing = "pairwise", weights = runif(300))
  expect_identical(found$k[c("parallel", "gavish_donoho")], c(parallel = 2L, gavish_donoho = NA))
})

test_that("rows of weight zero count for nothing", {
  withr::local_seed(5)
  x <- noise(500, 12)
  weights <- rep(1:0, c(30, 470))
  run <- function(...) withr::with_seed(1, pca_select(...))
  expect_equal(run(x, weights = weights), run(x[1:30, ]))
  expect_equal(run(pca_fit(x, weights = weights)), run(pca_fit(x[1:30, ])))
})

test_that("a fit that lacks its rows says why there is no parallel analysis", {
  fits <- list(
    gaps = pca_fit(airquality, missing = "pairwise"),
    weights = pca_fit(mtcars, weights = mtcars$wt),
    rank = pca_fit(mtcars, correlation = "spearman")
  )
  for (cause in names(fits)) {
    result <- pca_select(fits[[cause]])
    expect_identical(result$k[["parallel"]], NA_integer_)
    expect_match(tidy(result)$reason[4], paste0(cause, ".*pass the data"))
  }
  expect_identical(as.data.frame(result), result$table)
  expect_false(anyNA(pca_select(pca_fit(mtcars, missing = "pairwise"))$k))
})

test_that("draws follow the seed, and rules that do not apply are left out", {
  run <- function(threads) withr::with_seed(1, with_threads(threads, pca_select(mtcars)))
  expect_identical(run(1), run(2))
  result <- pca_select(pca_cov(diag(c(6, 3, 1))), threshold = 0.9)
  expect_identical(result$k[c("threshold", "parallel")], c(threshold = 2L, parallel = NA))
  expect_equal(result$table$broken_stick, c(11, 5, 2) / 18)
  expect_output(print(result), "Not applicable.*Parallel")
  expect_refusal(pca_select(mtcars, threshold = 90), "threshold", "argument")
  expect_refusal(pca_select(mtcars, time = 9), "time", "argument")
})
