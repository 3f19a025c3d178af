in_units <- function(x, units) x * rep(units, each = nrow(x))

centred_sdev <- function(x) svd(scale(x, scale = FALSE), 0, 0)$d / sqrt(nrow(x) - 1)

expect_svd <- function(x, label, sdev = centred_sdev(x)) {
  fit <- pca_fit(x)
  expect_within(fit$sdev, sdev, 1e-12 * sdev[1], label)
  expect_orthonormal(fit$rotation, label)
  expect_within(crossprod(fit$x) / (nrow(x) - 1), diag(fit$sdev^2), 1e-12 * sdev[1]^2, label)
  invisible(fit)
}

test_that("columns whose squares underflow beside the largest do no harm", {
  withr::local_seed(1)
  for (draw in 1:10) {
    x <- cbind(rnorm(100), noise(100, 3) + rnorm(100))
    expect_svd(in_units(x, c(1e80, 1e77, 1e-81, 1e-81)), "units")
  }
  expect_svd(outer(seq(0, 0.1, length.out = 300), 1:200, `^`), "powers")
})

test_that("small components keep their digits beside columns in large units", {
  withr::local_seed(2)
  for (shape in list(c(300, 280), c(2000, 260), c(270, 600), c(60, 12))) {
    for (units in list(1e9, c(1e12, 1e9, 1e10), rep(1e9, 10))) {
      x <- scale(noise(shape[1], shape[2]), scale = FALSE)
      large <- sample(ncol(x), length(units))
      # As the units grow, the rest tend to those of the residuals on the large columns.
      rest <- svd(qr.resid(qr(x[, large]), x[, -large]), 0, 0)$d / sqrt(nrow(x) - 1)
      rest <- head(rest, min(shape[1] - 1, shape[2]) - length(large))
      x[, large] <- in_units(x[, large, drop = FALSE], units)
      fit <- expect_svd(x, toString(c(shape, units)))
      expect_within(fit$sdev[length(large) + seq_along(rest)], rest, 1e-7)
    }
  }
})

test_that("graded units keep the accuracy, with collinear columns among them too", {
  withr::local_seed(3)
  for (digits in c(3, 6, 12, 40)) {
    for (shape in list(c(300, 290), c(900, 40))) {
      x <- noise(shape[1], shape[2]) + rnorm(shape[1])
      x <- in_units(x, sample(10^seq(0, digits, length.out = shape[2])))
      expect_svd(x, paste(digits, "digits"))
      largest <- order(-colSums(x^2))[1:2]
      fit <- expect_svd(cbind(x, rowSums(x[, largest])), paste(digits, "digits, collinear"))
      expect_lte(min(fit$sdev), 4e-15 * fit$sdev[1])
    }
  }
})

test_that("dominant directions that are no columns are set aside too", {
  withr::local_seed(4)
  spectra <- list(
    c(1, 1e-6 * runif(279)),
    c(1, 1, 1e-3, 1e-9 * runif(200)),
    c(1, 0.5),
    10^-(0:15),
    c(1, 10^seq(-4, -15, length.out = 279))
  )
  for (sdev in lapply(spectra, sort, decreasing = TRUE)) {
    all <- c(sdev, numeric(300 - length(sdev)))
    expect_svd(planted(320, 300, sdev), "tall", all)
    expect_svd(planted(300, 500, sdev), "wide", all)
  }
})

test_that("a low rank. changes neither the leading components nor any sdev", {
  withr::local_seed(5)
  square <- noise(300, 300) + 10 * rnorm(300)
  inputs <- list(
    square,
    in_units(square, c(1e6, rep(1, 299))),
    cbind(square[, 1:270], square[, 1] - square[, 2]),
    planted(400, 300, 10^seq(0, -6, length.out = 300)),
    planted(280, 500, 10^seq(0, -12, length.out = 279))
  )
  for (x in inputs) {
    whole <- pca_fit(x)
    for (rank in c(1, 5)) {
      fit <- pca_fit(x, rank. = rank)
      expect_within(fit$sdev, centred_sdev(x), 1e-12 * fit$sdev[1])
      expect_within(fit$rotation, whole$rotation[, seq_len(rank)], 1e-9)
    }
  }
})

test_that("the eigensolver copes with the classic hard tridiagonal matrices, on every tile", {
  withr::local_seed(6)
  tridiagonal <- function(d, e) {
    a <- diag(d)
    a[abs(row(a) - col(a)) == 1] <- rep(rep_len(e, length(d) - 1), each = 2)
    a + diag(3 * max(abs(c(d, e))), length(d))
  }
  matrices <- list(
    toeplitz = tridiagonal(rep(2, 257), -1),
    wilkinson = tridiagonal(abs(-100:100), 1),
    glued = tridiagonal(rep(abs(-10:10), 12), c(rep(1, 20), 1e-8)),
    clement = tridiagonal(numeric(150), sqrt(1:149 * 149:1)),
    graded = tridiagonal(2^-(1:130), 2^-(1:129 + 1)),
    weak = tridiagonal(runif(200), 10^runif(199, -17, 0))
  )
  for_each_tile(function(tile) {
    for (name in names(matrices)) {
      a <- matrices[[name]] / max(matrices[[name]])
      fit <- pca_cov(a)
      expect_orthonormal(fit$rotation, paste(tile, name))
      expect_within(fit$rotation %*% (fit$sdev^2 * t(fit$rotation)), a, 2e-14, paste(tile, name))
    }
  })
})

test_that("a spike above a flat spectrum is found at any precision", {
  skip_if_not_installed("Matrix")
  withr::local_seed(7)
  expect_spike <- function(x, at, precision) {
    fit <- pca_top(x, 1, center = FALSE, precision = precision, method = "krylov")
    expect_gt(fit$rotation[at, 1], 0.9, label = paste(toString(dim(x)), "at", precision))
  }
  diagonal <- function(d) Matrix::sparseMatrix(seq_along(d), seq_along(d), x = sqrt(d))
  expect_spike(diagonal(replace(rep(1, 300000), 1234, 1.0001)), 1234, 1e-6)
  whitened <- qr.Q(qr(noise(500, 400)))
  for (draw in 1:60) {
    precision <- 10^-sample(c(1, 2, 3, 4, 6, 8), 1)
    size <- sample(c(400, 400, 3000, 20000), 1)
    # A plateau, level or rough, above nothing or above a slope.
    plateau <- sample(c(50, size / 2, size), 1)
    rough <- sample(c(0, 0.3), 1) * precision
    values <- sample(c(1 - rough * runif(plateau), 0.5 * runif(size - plateau)))
    at <- which.max(values)
    values[at] <- 1 + sample(c(3, 10, 100), 1) * precision
    x <- if (size == 400) in_units(whitened, sqrt(values)) else diagonal(values)
    expect_spike(x, at, precision)
  }
})

test_that("leading components that reach into rounding noise converge", {
  withr::local_seed(2)
  for (draw in 1:20) {
    sdev <- 0.1^(0:139)
    expect_within(pca_top(planted(330, 140, sdev), 25, method = "krylov")$sdev, sdev[1:25], 1e-12)
  }
})

test_that("factorisations that work in blocks agree with LAPACK's, on every tile", {
  withr::local_seed(8)
  sdev <- 10^seq(0, -10, length.out = 203)
  steep <- planted(900, 203, sdev)
  flat <- named(noise(900, 203))
  wide <- planted(211, 450, sdev)
  for_each_tile(function(tile) {
    expect_within(pca_fit(steep, method = "svd")$sdev, sdev, 1e-13, tile)
    expect_orthonormal(pca_fit(wide)$rotation, tile)
    for (x in list(flat, named(steep))) {
      chunks <- chunk_source(list(x[1:500, ], x[501:900, ]))
      expect_within(pca_fit(chunks)$sdev, centred_sdev(x), 1e-12, tile)
    }
  })
})
