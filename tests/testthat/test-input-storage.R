test_that("classed matrices keep their shape and names, as in prcomp()", {
  skip_if_not_installed("xts")
  series <- xts::xts(as.matrix(longley[1:4]), as.Date("2020-01-01") + 0:15)
  for (x in list(eurodist, ftable(Titanic, row.vars = 1:2), series, EuStockMarkets)) {
    fit <- pca_fit(x, rank. = 2)
    peer <- prcomp(x, rank. = 2)
    expect_equal(fit$sdev, peer$sdev)
    expect_equal(abs(fit$x), abs(peer$x), ignore_attr = !is.null(names(dimnames(peer$x))))
    expect_identical(rownames(fit$x), rownames(peer$x))
    expect_equal(predict(fit, x), fit$x)
  }
})

test_that("large sparse data give the dense result under every edit, on every route", {
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  x <- matrix(rpois(4000 * 330, rexp(4000) %o% runif(330, 0.5, 2)), 4000) + 0
  x[, 5] <- x[, 5] + 1e9
  x[-1, 9] <- x[-1, 9] + 1e4
  gappy <- replace(x, sample(length(x), 300), NA)
  cases <- list(
    list(x),
    list(x, weights = rexp(4000) * (runif(4000) < 0.9)),
    list(x, variables = sample(330, 300), clip = 2),
    list(x, variables = c(5, 9, sample(10:330, 60))),
    list(gappy, missing = "omit"),
    list(gappy, missing = "mean", clip = 3, weights = rexp(4000), variables = 330:2)
  )
  for (case in cases) {
    expected <- do.call(pca_fit, c(case, scale. = TRUE, rank. = 9))
    sparse <- as_sparse(case[[1]])
    for (stored in list(list(sparse), list(Matrix::t(sparse), observations = "columns"))) {
      args <- c(stored, case[-1], scale. = TRUE)
      top <- do.call(pca_top, c(args, k = 9, method = "krylov", precision = 1e-9))
      full <- do.call(pca_fit, c(args, rank. = 9))
      expect_within(full$sdev, expected$sdev, 1e-12 * expected$sdev[1])
      expect_equal(full$total_variance, expected$total_variance, tolerance = 1e-12)
      for (fit in list(top, full)) {
        expect_equal(fit$x, expected$x, tolerance = 1e-6)
        expect_equal(fit$distance, expected$distance, tolerance = 1e-6)
      }
      new <- predict(full, stored[[1]], missing = "mean")
      expect_equal(new, predict(expected, case[[1]], missing = "mean"), tolerance = 1e-9)
    }
  }
})

test_that("wide sparse data that are stored either way keep an SVD's accuracy", {
  skip_if_not_installed("Matrix")
  withr::local_seed(2)
  sdev <- 10^seq(0, -10, length.out = 19)
  for (x in list(planted(20, 300, sdev), planted(300, 19, sdev))) {
    for (stored in list(t(x), as_sparse(t(x)))) {
      for (unit in c(1e-150, 1, 1e150)) {
        fit <- pca_fit(stored * unit, observations = "columns", variables = rev(seq_len(ncol(x))))
        expect_within(fit$sdev[1:19] / unit, sdev, 1e-12)
        expect_orthonormal(fit$rotation)
      }
    }
  }
})

test_that("every storage gives the result of the double matrix", {
  for (package in c("Matrix", "tibble", "data.table")) {
    skip_if_not_installed(package)
  }
  withr::local_seed(3)
  counts <- named(matrix(rpois(240, 0.8), 40))
  symmetric <- crossprod(counts) - 30
  forms <- list(
    counts,
    counts > 0,
    tibble::as_tibble(counts),
    data.table::as.data.table(counts),
    data.frame(a = counts[, 1] > 0, b = 1:40, c = counts[, 2] / 3, m = I(counts[, 3:4])),
    Matrix::Matrix(counts, sparse = FALSE),
    as_sparse(counts) > 0,
    methods::as(as_sparse(counts), "TsparseMatrix"),
    methods::as(as_sparse(counts), "RsparseMatrix"),
    methods::as(as_sparse(counts), "nMatrix"),
    Matrix::forceSymmetric(as_sparse(symmetric)),
    Matrix::triu(as_sparse(symmetric)),
    Matrix::Matrix(symmetric),
    Matrix::Diagonal(x = c(1, 3, 9, 4))
  )
  for (form in forms) {
    expect_same_fit(pca_fit(form, center = FALSE), pca_fit(as.matrix(form) + 0, center = FALSE))
    expect_equal(pca_fit(form)$sdev, prcomp(as.matrix(form) + 0)$sdev)
  }
})
