test_that("rows of weight zero count for nothing, whatever they hold", {
  withr::local_seed(1)
  x <- noise(30, 40)
  padded <- rbind(x, noise(20, 40) * 1e6, NA)
  weights <- rep(1:0, c(30, 21))
  fit <- pca_fit(padded, weights = weights, scale. = TRUE, rank. = 5)
  expected <- pca_fit(x, scale. = TRUE, rank. = 5)
  expect_same_fit(fit, expected)
  expect_identical(fit$n, 30L)
  expect_equal(fit$x[1:50, ], predict(expected, padded[1:50, ]))
  expect_refusal(pca_fit(padded, weights = rev(weights)), "row 51", "value")
})

test_that("weights of a source follow its rows, and summaries with weights merge", {
  data <- cbind(USArrests, w = 1:50)
  open <- function() chunk_source(unname(split(data, rep(1:3, c(10, 25, 15)))))
  expected <- pca_fit(USArrests, weights = 1:50)
  expect_same_fit(pca_fit(open(), weights = "w"), expected)
  expect_same_fit(pca_fit(~ . - w, open(), weights = w), expected)
  parts <- lapply(split(data, data$w %% 2), pca_moments, weights = "w")
  expect_same_fit(pca_fit(Reduce(c, parts)), expected)
  expect_equal(pca_fit(Reduce(c, parts))$n_effective, expected$n_effective)
  expect_refusal(pca_fit(open(), weights = 1:49), "50 rows", "argument")
  expect_refusal(pca_fit(open(), weights = 1:51), "50 rows", "argument")
})

test_that("a source is filled with the means of all its chunks", {
  withr::local_seed(2)
  x <- named(round(noise(90, 3) * 64) / 64 + 1e6 + 1:90 %/% 30)
  x[c(1:30, 100, 150, 241:270)] <- NA
  open <- function(x) chunk_source(list(x[1:30, ], x[31:60, ], x[61:90, ]))
  expect_same_fit(pca_fit(open(x), missing = "mean"), pca_fit(x, missing = "mean"), 1e-9)
  expect_refusal(pca_fit(open(cbind(x, d = NA)), missing = "mean"), '"d"', "value")
})
