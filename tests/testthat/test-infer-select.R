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

test_that("the null eigenvalues are those of simulated data", {
  withr::local_seed(3)
  for (n in c(5, 30)) {
    sd <- c(3, 1, 1, 0.5, 2, 1)
    simulated <- replicate(2000, eigen(cov(t(t(noise(n, 6)) * sd)), TRUE, TRUE)$values[1:4])
    drawn <- core_null_eigenvalues(sd, n - 1, FALSE, 20000L, draw_seed())[1:4, ]
    expect_within(rowMeans(drawn) / rowMeans(simulated), rep(1, 4), 0.07)
  }
})

test_that("the hard threshold is the published 2.858 medians for a square matrix", {
  expect_identical(hard_threshold_count(c(2.859, 2.857, rep(1, 98)), 100), 1L)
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
