skip_if_not_installed("recipes")

prepared <- function(...) {
  recipes::prep(step_pca_fit(
    recipes::recipe(mpg ~ ., mtcars[1:25, ]),
    recipes::all_predictors(),
    ...
  ))
}

test_that("the step centres, and scores new rows with the training fit", {
  fit <- pca_fit(mtcars[1:25, -1], rank. = 3)
  baked <- recipes::bake(prepared(num_comp = 3), mtcars[26:32, ])
  expect_named(baked, c("mpg", "PC1", "PC2", "PC3"))
  expect_equal(as.matrix(baked[-1]), predict(fit, mtcars[26:32, ]), ignore_attr = TRUE)
  expect_equal(tidy(prepared(num_comp = 3), 1)$value, c(fit$rotation))
  variance <- tidy(prepared(num_comp = 3), 1, type = "variance")
  expect_equal(
    variance$value[variance$terms == "percent variance"][1],
    100 * fit$sdev[1]^2 / fit$total_variance
  )
})

test_that("the number of components follows the arguments", {
  width <- function(...) ncol(recipes::bake(prepared(...), NULL)) - 1L
  expect_identical(
    width(threshold = 0.8, scale. = TRUE),
    pca_select(mtcars[1:25, -1], scale. = TRUE, threshold = 0.8)$k[[1]]
  )
  expect_identical(width(num_comp = 99), 10L)
  expect_identical(width(num_comp = 0), 10L)
  expect_identical(width(num_comp = 2, keep_original_cols = TRUE), 12L)
  expect_identical(generics::tunable(prepared()$steps[[1]])$name, c("num_comp", "threshold"))
  expect_refusal(prepared(numcomp = 2), "numcomp", "argument")
})

test_that("frequency weights are repeated rows, and a threshold of 0 keeps one component", {
  skip_if_not_installed("hardhat")
  counts <- rep_len(c(3L, 1L, 0L, 2L), 32)
  baked <- function(data) {
    recipe <- recipes::recipe(mpg ~ ., data)
    recipe <- step_pca_fit(recipe, recipes::all_numeric_predictors(), num_comp = 3, scale. = TRUE)
    recipes::prep(recipe)$steps[[1]]$res
  }
  weighted <- baked(cbind(mtcars, n = hardhat::frequency_weights(counts)))
  expect_same_fit(weighted, baked(mtcars[rep(1:32, counts), ]))
  expect_equal(c(weighted$n, weighted$n_effective), c(48, 48))
  expect_same_fit(baked(cbind(mtcars, n = hardhat::importance_weights(counts))), baked(mtcars))
  expect_named(recipes::bake(prepared(threshold = 0), NULL), c("mpg", "PC1"))
})

test_that("sparse columns stay sparse", {
  skip_if_not_installed("sparsevctrs")
  withr::local_seed(1)
  x <- named(matrix(rpois(600, 0.3), 60) + 0)
  data <- sparsevctrs::coerce_to_sparse_tibble(as_sparse(x))
  step <- step_pca_fit(recipes::recipe(~., data), recipes::all_predictors(), num_comp = 2)
  baked <- recipes::bake(recipes::prep(step), data)
  expect_equal(as.matrix(baked), pca_fit(x, rank. = 2)$x)
  expect_identical(as_table(data)$kind, "sparse")
})
