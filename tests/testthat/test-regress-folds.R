test_that("the default k is 1 for the schools on every seed, and 0 for most noise", {
  withr::local_seed(1)
  chosen <- replicate(200, pca_regress(noise(70, 3), rnorm(70))$k)
  expect_gte(mean(chosen == 0), 0.9)
  folder <- Sys.getenv("LOADSTONE_DATA")
  data <- if (nzchar(folder)) {
    read.csv(file.path(folder, "equal-education-opportunity.csv"), fileEncoding = "UTF-8-BOM")
  } else {
    as.data.frame(rows_with(schools()))
  }
  chosen <- replicate(200, pca_regress(achievement ~ ., data, scale. = TRUE)$k)
  expect_identical(unique(chosen), 1L)
})

test_that("folds are dealt at random, in runs or in turn", {
  rmsep <- function(...) pca_regress(mpg ~ ., mtcars, ...)$cv$rmsep
  expect_identical(rmsep(folds = "consecutive"), rmsep(folds = sort(rep_len(1:10, 32))))
  expect_identical(rmsep(folds = 3, fold_order = "interleaved"), rmsep(folds = rep_len(1:3, 32)))
  expect_refusal(rmsep(folds = "loo", fold_order = "consecutive"), "no effect", "argument")
})

test_that("a sparse regression beyond any full decomposition is validated and resampled", {
  skip_if_not_installed("Matrix")
  withr::local_seed(2)
  n <- 30000
  signal <- Matrix::rsparsematrix(n, 2, 0.05) %*% (Matrix::rsparsematrix(2, n, 0.001) * 1:2)
  x <- signal + Matrix::rsparsematrix(n, n, nnz = 60000) / 10
  y <- pca_top(x, 2)$x[, 2] + rnorm(n) / 100
  ids <- rep_len(1:3, n)
  fit <- pca_regress(x, y, 2, folds = ids)
  errors <- lapply(1:3, function(i) {
    predict(pca_regress(x[ids != i, ], y[ids != i], 2), x[ids == i, ]) - y[ids == i]
  })
  expect_equal(fit$cv$rmsep[3], sqrt(mean(unlist(errors)^2)), tolerance = 1e-5)
  boot <- pca_boot(x, 2, times = 3)
  expect_equal(boot$eigenvalues$estimate, fit$pca$sdev^2)
  expect_identical(boot$degenerate, 0L)
})

test_that("cross-validation equals pls's on the same folds, tall and wide", {
  skip_if_not_installed("pls")
  withr::local_seed(2)
  cases <- list(
    list(mpg ~ ., mtcars),
    list(Employed ~ ., longley),
    list(octane ~ NIR, pls::gasoline)
  )
  for (case in cases) {
    n <- nrow(case[[2]])
    for (ids in list(rep_len(1:2, n), sample(rep_len(1:7, n)), seq_len(n), pmin(seq_len(n), 19))) {
      for (scale in c(FALSE, TRUE)) {
        fit <- pca_regress(case[[1]], case[[2]], scale. = scale, folds = ids)
        peer <- pls::pcr(
          case[[1]],
          ncomp = 6,
          data = case[[2]],
          scale = scale,
          validation = "CV",
          segments = unname(split(seq_len(n), ids))
        )
        expect_equal(fit$cv$rmsep[2:7], sqrt(c(peer$validation$PRESS) / n))
      }
    }
  }
})

test_that("the default k is the smallest within a paired standard error of the best", {
  fit <- pca_regress(mpg ~ ., mtcars, scale. = TRUE, folds = "loo")
  errors <- ((mtcars$mpg - mean(mtcars$mpg)) * 32 / 31)^2
  expect_equal(
    unlist(fit$cv[1, 1:3]),
    c(k = 0, rmsep = sqrt(mean(errors)), se = sd(errors) / sqrt(128 * mean(errors)))
  )
  losses <- t(vapply(1:32, function(i) {
    others <- pca_regress(mpg ~ ., mtcars[-i, ], 10, scale. = TRUE)
    vapply(0:10, function(k) predict(others, mtcars[i, ], k = k) - mtcars$mpg[i], 1)^2
  }, numeric(11)))
  excess <- losses - losses[, which.min(colMeans(losses))]
  se <- apply(excess, 2, sd) / sqrt(32)
  expect_identical(fit$k, which.max(colMeans(excess) <= se) - 1L)
  expect_equal(fit$cv$paired_se, se / (fit$cv$rmsep + min(fit$cv$rmsep)))
  expect_null(pca_regress(mpg ~ ., mtcars, k = 2)$cv)
  expect_identical(pca_regress(mpg ~ ., mtcars, k = 2, folds = 4)$cv$k, 0:10)
  run <- function(seed, threads) {
    withr::with_seed(seed, with_threads(threads, pca_regress(mpg ~ ., mtcars)$cv))
  }
  expect_identical(run(1, 1), run(1, 2))
  expect_false(identical(run(1, 1), run(2, 1)))
})

test_that("an outlier, a rare dummy, an offset or sparse storage does not spoil a fold", {
  skip_if_not_installed("Matrix")
  withr::local_seed(3)
  x <- cbind(round(noise(40, 3) * 64) / 64, rare = c(1, numeric(39)))
  y <- rnorm(40)
  ids <- rep(1:5, each = 8)
  errors <- unlist(lapply(1:5, function(fold) {
    slopes <- coef(lm(y ~ x, subset = ids != fold))
    (y - cbind(1, x) %*% replace(slopes, is.na(slopes), 0))[ids == fold]
  }))
  for (stored in list(x, x + 1e9, as_sparse(x), x * 1e-150)) {
    expect_equal(
      pca_regress(stored, y, scale. = TRUE, folds = ids)$cv$rmsep[5],
      sqrt(mean(errors^2))
    )
  }
  x[2, 1] <- 1e9
  x <- x[, 1:3]
  errors <- lapply(1:5, function(fold) {
    (y - cbind(1, x) %*% coef(lm(y ~ x, subset = ids != fold)))[ids == fold]
  })
  rmsep <- pca_regress(x, y, scale. = TRUE, folds = ids)$cv$rmsep[4]
  expect_equal(rmsep^2 * 40, sum(unlist(errors)^2), tolerance = 1e-11)
})
