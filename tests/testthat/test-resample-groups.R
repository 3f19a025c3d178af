test_that("the permutation test holds its size when only means and units differ, and has power", {
  withr::local_seed(5)
  group <- rep(c("a", "b"), c(60, 90))
  p <- replicate(300, {
    x <- draw_items(150, two_factors)
    x[group == "b", 1:3] <- 3 * x[group == "b", 1:3] + 20
    result <- pca_compare_groups(x, group, 2, scale. = TRUE, times = 39)
    c(result$overall$p_value, result$congruence$p_matched[1])
  })
  expect_within(rowMeans(p <= 0.1), c(0.1, 0.1), 0.05)
  x <- rbind(draw_items(60, two_factors), draw_items(90, two_factors[c(1, 2, 5, 6, 3, 4, 7), ]))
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

test_that("a group with more gaps or more uneven weights is no different for that", {
  withr::local_seed(6)
  group <- rep(1:2, c(60, 300))
  rejects <- function(x, ...) {
    result <- suppressMessages(pca_compare_groups(x, group, 2, ..., scale. = TRUE, times = 19))
    result$overall$p_value <= 0.05
  }
  gappy <- function(pattern = two_blocks) {
    rbind(with_holes(draw_items(60, pattern), 0.3), draw_items(300))
  }
  rates <- rowMeans(replicate(60, c(
    rejects(gappy(), missing = "pairwise"),
    rejects(draw_items(360), weights = c(rlnorm(60), rep(1, 300)))
  )))
  expect_lte(max(rates), 0.12)
  other <- two_blocks[c(1:3, 7:9, 4:6, 10:12), ]
  expect_true(rejects(gappy(other), missing = "pairwise"))
  expect_true(rejects(gappy(other), missing = "impute"))
})

test_that("groups that would be too large as a dense matrix are refused at once", {
  skip_if_not_installed("Matrix")
  x <- Matrix::sparseMatrix(1:20000, 20001:2, x = as.double(1:20000))
  expect_refusal(pca_compare_groups(x, rep(1:2, 10000), 2), "268 million", "size")
})

test_that("the published table is that of the congruences", {
  result <- pca_compare_groups(mtcars[1:6], mtcars$am, 2, times = 0)
  expect_identical(as.data.frame(result), result$congruence)
  expect_true(all(is.na(tidy(result)$p_matched)))
})
