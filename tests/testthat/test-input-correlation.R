# The correlation in a table of counts, from the eigenvalues 1 + r and 1 - r.
table_correlation <- function(counts) {
  cells <- cbind(c(row(counts)), c(col(counts)))
  fit <- pca_fit(cells[rep(seq_along(counts), counts), ], correlation = "polychoric")
  (fit$sdev[1]^2 - 1) * sign(prod(fit$rotation[, 1]))
}

ratings <- function(n, p, loading) {
  ease <- rep(rep_len(c(-1, 1), p), each = n)
  traits <- loading * rnorm(n) + sqrt(1 - loading^2) * noise(n, p) + ease
  named(matrix(findInterval(traits, c(-0.5, 0.3, 1)), n))
}

test_that("bfi has psych's polychoric eigenvalues", {
  skip_if_not_installed("psych")
  fit <- pca_fit(psych::bfi[1:25], correlation = "polychoric", missing = "omit")
  expect_within(fit$sdev[1:3]^2, c(5.725, 2.960, 2.294), 5e-4)
  expect_equal(fit$total_variance, 25)
  items <- psych::bfi[1:5]
  peer <- suppressMessages(psych::polychoric(items, correct = 0, progress = FALSE)$rho)
  fit <- pca_fit(items, correlation = "polychoric", missing = "pairwise")
  expect_within(fit$sdev^2, eigen(peer)$values, 2e-3)
  expect_false(anyNA(fit$x))
})

test_that("the estimate maximises the likelihood, also with a row where none is expected", {
  for (off in c(1, 10, 40, 400)) {
    expect_equal(table_correlation(matrix(c(100, off, off, 100), 2)), cos(pi * off / (100 + off)))
  }
  counts <- 800 * diag(4) + 60 * (abs(row(diag(4)) - col(diag(4))) == 1)
  counts[1, 4] <- 1
  cuts <- function(sizes) pmin(pmax(qnorm(c(0, cumsum(sizes)) / sum(sizes)), -9), 9)
  a <- cuts(rowSums(counts))
  b <- cuts(colSums(counts))
  likelihood <- function(r) {
    cell <- function(i, j) {
      above <- function(cut, x) pnorm((cut - r * x) / sqrt(1 - r^2), lower.tail = FALSE)
      inside <- function(x) dnorm(x) * (above(b[j], x) - above(b[j + 1], x))
      integrate(inside, a[i], a[i + 1], rel.tol = 1e-11, abs.tol = 0)$value
    }
    used <- which(counts > 0, arr.ind = TRUE)
    sum(counts[used] * log(mapply(cell, used[, 1], used[, 2])))
  }
  best <- optimize(likelihood, c(0.9, 0.998), maximum = TRUE, tol = 1e-9)$maximum
  expect_within(table_correlation(counts), best, 1e-6)
  expect_within(table_correlation(counts[, 4:1]), -best, 1e-6)
})

test_that("an empty cell forces no perfect correlation on items that differ", {
  expect_within(table_correlation(matrix(c(40, 0, 10, 40), 2)), 0.97, 0.01)
  expect_within(table_correlation(matrix(c(192, 4, 4, 0), 2)), -0.1, 0.1)
  expect_equal(table_correlation(diag(c(5, 9, 4))), 1)
})

test_that("only the order of the values counts, and weights count as repeated rows", {
  withr::local_seed(1)
  x <- ratings(300, 5, 0.7)
  weights <- rep_len(0:3, 300)
  for (correlation in c("polychoric", "spearman")) {
    fit <- pca_fit(x, correlation = correlation)
    expect_equal(pca_fit(exp(x), correlation = correlation)$x, fit$x)
    expect_identical(with_threads(1, pca_fit(x, correlation = correlation)), fit)
    labels <- c("never", "seldom", "often", "always")
    items <- data.frame(lapply(data.frame(x), ordered, 0:3, labels))
    for (data in list(list(items), list(~ v1 + v2 + v3 + v4 + (v5), items))) {
      ordered <- do.call(pca_fit, c(data, correlation = correlation))
      expect_equal(ordered$x, fit$x, ignore_attr = TRUE)
      expect_equal(predict(ordered, droplevels(items[2:3, 5:1])), fit$x[2:3, ], ignore_attr = TRUE)
    }
    expect_equal(
      pca_fit(x, correlation = correlation, weights = weights)[c("sdev", "rotation")],
      pca_fit(x[rep(1:300, weights), ], correlation = correlation)[c("sdev", "rotation")]
    )
    expect_equal(fitted(fit), x)
    expect_equal(fitted(fit, 2) + residuals(fit, x, 2), x)
    expect_equal(residuals(fit, k = 2), residuals(fit, x, 2))
    expect_equal(unname(apply(predict(fit, whiten = TRUE), 2, sd)), rep(1, 5))
  }
})

test_that("labelled columns lose the codes that are declared missing", {
  skip_if_not_installed("haven")
  withr::local_seed(2)
  x <- replace(ratings(200, 3, 0.7), 1:9, NA)
  items <- data.frame(x)
  items$v1 <- haven::labelled_spss(replace(x[, 1], 1:9, 99), c(refused = 99), na_values = 99)
  fit <- function(x) pca_fit(x, correlation = "polychoric", missing = "pairwise")
  expect_same_fit(fit(items), fit(x))
})

test_that("Spearman's is the fit of the ranks, and cor()'s with gaps", {
  fit <- pca_fit(mtcars, correlation = "spearman")
  ranked <- pca_fit(apply(mtcars, 2, rank), scale. = TRUE)
  expect_equal(fit[c("sdev", "rotation", "x")], ranked[c("sdev", "rotation", "x")])
  expect_equal(
    pca_fit(airquality, correlation = "spearman", missing = "pairwise")$sdev^2,
    eigen(cor(airquality, method = "spearman", use = "pairwise"))$values
  )
  one <- pca_fit(c(1, 2, 10), correlation = "spearman")
  expect_equal(c(predict(one, c(-5, 1.5, 6, 99))), c(-1, -0.5, 0.5, 1))
})

test_that("selection, rotation, the bootstrap and adequacy use the same correlation", {
  withr::local_seed(3)
  x <- cbind(ratings(400, 4, 0.8), ratings(400, 4, 0.7))
  colnames(x) <- paste0("v", 1:8)
  fit <- pca_fit(x, correlation = "polychoric")
  selected <- pca_select(x, correlation = "polychoric", times = 30)
  expect_equal(selected$table$eigenvalue, fit$sdev^2)
  expect_equal(selected$k[["parallel"]], 2)
  # Polychoric correlations of noise vary more than Pearson's.
  pearson <- pca_select(x, scale. = TRUE)
  expect_gt(selected$table$parallel[1], pearson$table$parallel[1] + 0.05)
  rotated <- pca_rotate(fit, 2)
  expect_within(apply(abs(unclass(rotated$loadings)), 1, max), rep(c(0.85, 0.78), each = 4), 0.1)
  boot <- pca_boot(x, 2, correlation = "polychoric", rotate = "varimax", times = 30)
  expect_equal(unclass(boot$loadings), unclass(rotated$loadings), ignore_attr = TRUE)
  expect_equal(pca_adequacy(x, correlation = "polychoric")$determinant, prod(fit$sdev^2))
})

test_that("bad input is named", {
  withr::local_seed(4)
  x <- ratings(100, 3, 0.7)
  polychoric <- function(...) pca_fit(..., correlation = "polychoric")
  expect_refusal(polychoric(cbind(x, id = 1:100)), '"id".*21 distinct', "value")
  expect_refusal(polychoric(cbind(x, same = 2)), '"same".*constant', "value")
  expect_equal(polychoric(cbind(x, same = 2), constant = "drop")$x, polychoric(x)$x)
  expect_refusal(polychoric(replace(x, 5, NA)), 'missing value in row 5, column "v1"', "value")
  expect_refusal(polychoric(replace(x, 105, Inf)), 'infinite value in row 5, column "v2"', "value")
  apart <- replace(x, c(1:50, 151:200), NA)
  expect_refusal(polychoric(apart, missing = "pairwise"), '"v1" and "v2"', "value")
  expect_refusal(polychoric(x, missing = "mean"), "in no category", "argument")
  expect_refusal(polychoric(x, center = FALSE), "centres and scales", "argument")
  expect_refusal(polychoric(cov.wt(x)), "no rows at hand", "argument")
  expect_refusal(polychoric(iris[5]), '"Species".*pca_mixed', "type")
  expect_refusal(pca_fit(x, correlation = "kendall"), "`correlation`", "argument")
  expect_refusal(pca_regress(x, 1:100, 1, correlation = "spearman"), "slopes", "argument")
  expect_refusal(pca_moments(x, correlation = "spearman"), "could not merge", "argument")
  items <- data.frame(lapply(data.frame(x), ordered))
  expect_refusal(predict(polychoric(items), replace(items, 2, "9")), '"v2".*new level', "value")
})
