test_that("weights are those of cov.wt(), tall and wide", {
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  for (x in list(as.matrix(mtcars), named(noise(9, 30)))) {
    w <- c(0, rexp(nrow(x) - 1))
    for (scale in c(FALSE, TRUE)) {
      expected <- pca_cov(cov.wt(x, w), scale. = scale, rank. = 4)
      for (store in list(identity, as_sparse)) {
        fit <- pca_fit(store(x), weights = w, scale. = scale, rank. = 4)
        expect_equal(fit$sdev[1:7], expected$sdev[1:7])
        expect_equal(fit$x, predict(expected, x))
      }
    }
    expect_same_fit(pca_fit(x, rank. = 4, weights = rep(3, nrow(x))), pca_fit(x, rank. = 4))
  }
  complete <- na.omit(airquality)
  expect_same_fit(
    pca_fit(~ . - Day, airquality, weights = Day),
    pca_fit(complete[1:5], weights = complete$Day)
  )
  expect_refusal(pca_fit(mtcars, weights = 1:3), "32 rows", "argument")
  expect_refusal(pca_fit(mtcars, weights = -1:30), "-1 in row", "value")
  expect_refusal(pca_fit(mtcars, weights = c(1, numeric(31))), "2 rows", "value")
})

test_that("omitted rows stay aligned in augment()", {
  complete <- complete.cases(airquality)
  fit <- pca_fit(airquality, missing = "omit", weights = airquality$Day)
  expected <- pca_fit(airquality[complete, ], weights = airquality$Day[complete])
  expect_same_fit(fit, expected)
  expect_equal(
    augment(fit, airquality)$.fittedPC2,
    replace(rep(NA, 153), complete, expected$x[, 2])
  )
  expect_refusal(
    pca_fit(replace(airquality, cbind(7, 3), Inf), missing = "omit"),
    'row 7, column "Wind"',
    "value"
  )
})

test_that("pairwise fits decompose cov() and cor() of the available pairs", {
  withr::local_seed(2)
  x <- with_holes(round(noise(300, 6) %*% (diag(6) + 0.4) * 64) / 64, 0.1)
  x[3, ] <- NA
  for (scale in c(FALSE, TRUE)) {
    matrix <- (if (scale) cor else cov)(x, use = "pairwise.complete.obs")
    fit <- pca_fit(x, missing = "pairwise", scale. = scale)
    expect_equal(fit$sdev^2, eigen(matrix)$values)
    expect_equal(
      pca_fit(x + 1e9, missing = "pairwise", scale. = scale)$sdev,
      fit$sdev,
      tolerance = 1e-12
    )
    expect_identical(which(!complete.cases(fit$x)), 3L)
    expect_warning(expect_equal(predict(fit, x), fit$x), "1 of 300")
    expect_equal(pca_fit(x, missing = "pairwise", scale. = scale, rank. = 2)$x, fit$x[, 1:2])
    expect_equal(
      pca_fit(x, missing = "pairwise", scale. = scale, weights = c(0, rep(2, 299)))$sdev,
      pca_fit(x[-1, ], missing = "pairwise", scale. = scale)$sdev
    )
  }
  row <- c(NA, NA, 1, -1, 2, 0.5)
  z <- ((row - fit$center) / fit$scale)[-(1:2)]
  z <- c(matrix[1:2, -(1:2)] %*% solve(matrix[-(1:2), -(1:2)], z), z)
  expect_equal(predict(fit, row), z %*% fit$rotation)
  expect_equal(fit$scale, apply(x, 2, sd, na.rm = TRUE))
  expect_same_fit(pca_fit(mtcars, missing = "pairwise"), pca_fit(mtcars))
  expect_same_fit(
    pca_fit(~., airquality, missing = "pairwise"),
    pca_fit(airquality, missing = "pairwise")
  )
})

test_that("pairwise trouble is named", {
  x <- cbind(a = c(1:3, 1:3, NA, NA, NA), b = c(1:3, NA, NA, NA, 1:3), c = c(NA, NA, NA, 1:3, 3:1))
  expect_message(
    fit <- pca_fit(x, missing = "pairwise", scale. = TRUE),
    "-1",
    class = "loadstone_message_indefinite"
  )
  expect_true(all(abs(fit$x) < 5))
  expect_refusal(pca_fit(x[1:7, ], missing = "pairwise"), '"b" and "c"', "value")
  expect_refusal(pca_fit(cbind(x, d = NA), missing = "pairwise"), '"d".*fewer than 2', "value")
})

test_that("imputation recovers the holes of exact low-rank data", {
  withr::local_seed(3)
  for (shape in list(c(120, 15), c(20, 90))) {
    truth <- planted(shape[1], shape[2], c(5, 3, 2)) + 10
    x <- with_holes(truth, 0.15)
    for (scale in c(FALSE, TRUE)) {
      fit <- pca_fit(x, missing = "impute", rank. = 3, scale. = scale)
      cells <- fit$imputation$cells
      expect_within(cells$value, truth[is.na(x)], 1e-7)
      expect_identical(cbind(cells$row, cells$column), unname(which(is.na(x), arr.ind = TRUE)))
      expect_within(fitted(fit, newdata = with_holes(truth, 0.1)), truth, 1e-6)
    }
  }
  expect_output(print(fit), "converged in")
})

test_that("a fit completes its own rows as it does new ones, in any units", {
  fit <- pca_fit(rbind(airquality, NA), missing = "impute", rank. = 2, scale. = TRUE)
  completed <- replace(as.matrix(airquality), is.na(airquality), fit$imputation$cells$value)
  expect_identical(which(!complete.cases(fit$x)), 154L)
  expect_equal(predict(fit, airquality), fit$x[1:153, ], tolerance = 1e-7)
  expect_equal(predict(fit, completed), fit$x[1:153, ], tolerance = 1e-7, ignore_attr = TRUE)
  tiny <- pca_fit(airquality * 1e-140, missing = "impute", rank. = 2)
  expect_equal(tiny$imputation$cells$value * 1e140, fit$imputation$cells$value, tolerance = 1e-7)
  expect_refusal(pca_fit(airquality, missing = "impute"), "rank", "argument")
})

test_that("imputed variances are those of the complete data", {
  withr::local_seed(4)
  cases <- list(
    list(pattern = two_blocks, n = 4000, gaps = 0.2),
    list(pattern = two_blocks, n = 4000, gaps = 0.5),
    list(pattern = cbind(rep(c(0.9, 0.3), each = 3)), n = 4000, gaps = 0.3),
    list(pattern = two_blocks[rep(1:12, 30), ], n = 100, gaps = 0.3)
  )
  for (case in cases) {
    x <- draw_items(case$n, case$pattern)
    kept <- seq_len(ncol(case$pattern))
    for (scale in c(FALSE, TRUE)) {
      gappy <- with_holes(x, case$gaps)
      fit <- pca_fit(gappy, missing = "impute", rank. = max(kept), scale. = scale)
      whole <- pca_fit(x, scale. = scale)
      expect_within(sum(fit$sdev[kept]^2) / sum(whole$sdev[kept]^2), 1, 0.03)
      expect_within(fit$total_variance / whole$total_variance, 1, 0.02)
      expect_equal(sum(fit$sdev^2), fit$total_variance)
    }
  }
})

test_that("imputed wide data give one answer on every route", {
  skip_if_not_installed("Matrix")
  withr::local_seed(5)
  x <- with_holes(draw_items(30, two_blocks[rep(1:12, 5), ]), 0.1) + 3
  for (args in list(list(), list(center = FALSE), list(weights = rexp(30), scale. = TRUE))) {
    run <- function(f, data, ...) do.call(f, c(list(data, ..., missing = "impute"), args))
    full <- run(pca_fit, x, rank. = 2)
    expect_equal(sum(full$sdev^2), full$total_variance)
    top <- run(pca_top, as_sparse(t(x)), 2, observations = "columns", method = "krylov")
    expect_equal(top$x, full$x, tolerance = 1e-5)
    expect_equal(run(pca_fit, t(x), rank. = 2, observations = "columns")$sdev, full$sdev)
  }
})

test_that("imputation settles on variables in very different units", {
  withr::local_seed(6)
  for (run in 1:10) {
    fit <- pca_fit(with_holes(state.x77, 0.1), missing = "impute", rank. = 4)
    expect_lt(fit$imputation$iterations, 300)
    expect_within(log(fit$column_sd / apply(state.x77, 2, sd)), numeric(8), 0.7)
  }
})

test_that("a wide pairwise fit has the true total, and no more components than rows", {
  withr::local_seed(7)
  x <- with_holes(noise(50, 200), 0.2)
  fit <- suppressMessages(pca_fit(x, missing = "pairwise", scale. = TRUE))
  expect_equal(c(fit$total_variance, sum(fit$sdev^2)), c(200, 200))
  expect_length(fit$sdev, 50)
  expect_equal(fit$sdev[1:20]^2, eigen(cor(x, use = "pairwise"))$values[1:20])
  wide <- with_holes(noise(10, 20000), 0.01)
  expect_refusal(pca_fit(wide, missing = "pairwise", rank. = 2), "4,000.*impute", "size")
})

test_that("labelled and 64-bit columns count as the numbers they stand for", {
  skip_if_not_installed("haven")
  skip_if_not_installed("bit64")
  plain <- data.frame(a = c(1, 2, 5, NA, 3), b = c(3, 1, 4, 1, 2^40), c = c(1, 1, 2, 2, 1))
  odd <- plain
  odd$a <- haven::labelled_spss(c(1, 2, 5, 99, 3), c(refused = 99), na_values = 99)
  odd$b <- bit64::as.integer64(plain$b)
  odd$c <- haven::labelled(plain$c, c(yes = 1, no = 2))
  expected <- pca_fit(plain, missing = "omit", scale. = TRUE)
  expect_same_fit(pca_fit(odd, missing = "omit", scale. = TRUE), expected)
  expect_same_fit(pca_fit(~ a + b + c, odd, scale. = TRUE), expected)
  expect_equal(pca_fit(~ a + log(b) + c, odd)$sdev, pca_fit(~ a + log(b) + c, plain)$sdev)
  expect_equal(coef(pca_regress(b ~ ., odd, k = 2)), coef(lm(b ~ ., plain)))
  odd$b[1] <- bit64::as.integer64("9007199254740993")
  expect_refusal(pca_fit(odd), '"b".*2\\^53', "value")
})
