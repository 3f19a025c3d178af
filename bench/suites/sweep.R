# Each export and method beside what a user would otherwise call, on inputs that
# nothing was tuned on. The target is to be no slower.

pair <- function(ours, peer, name, check = close_to) {
  list(ours = ours, peers = stats::setNames(list(peer), name), check = check)
}

same_sizes <- function(ours, peer) close_to(abs(as.matrix(ours)), abs(as.matrix(peer)), 1e-6)

same_last_column <- function(ours, peer) same_sizes(ours[[length(ours)]], peer[[length(peer)]])

# Calls the same function on our fit and on prcomp's.
on_fits <- function(x, use, name, check = same_sizes, ...) {
  x <- as.data.frame(x)
  ours <- pca_fit(x, ...)
  peer <- prcomp(x, ...)
  pair(function() use(ours, x), function() use(peer, x), name, check)
}

by_formula <- function(data, formula) {
  pair(function() pca_fit(formula, data), function() prcomp(formula, data), "prcomp", same_fit)
}

in_new_r <- function(package) {
  function() {
    system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(sprintf("library(%s)", package))))
  }
}

bfi <- function() na.omit(psych::bfi[1:25])

sweep <- list(
  "pca_fit 10 x 3" = function() against_prcomp(noise(10, 3)),
  "pca_fit iris, data frame" = function() against_prcomp(iris[1:4], scale. = TRUE),
  "pca_fit iris, formula" = function() by_formula(iris[1:4], ~.),
  "pca_fit iris, transformed formula" = function() {
    by_formula(iris, ~ log(Sepal.Width) + Petal.Length)
  },
  "pca_fit 64 x 64 noise" = function() against_prcomp(noise(64, 64)),
  "pca_fit 256 x 256 noise" = function() against_prcomp(noise(256, 256)),
  "pca_fit 16,384 x 256 noise" = function() against_prcomp(noise(16384, 256)),
  "pca_fit 4,000,001 x 3" = function() against_prcomp(noise(4000001, 3)),
  "pca_fit 7 x 300,001" = function() against_prcomp(noise(7, 300001)),
  "pca_fit 100,003 x 37, integers" = function() against_prcomp(matrix(rpois(3700111, 2), 100003)),
  "pca_fit 100,003 x 37, data frame" = function() against_prcomp(as.data.frame(noise(100003, 37))),
  "pca_fit 100,003 x 37, formula" = function() by_formula(as.data.frame(noise(100003, 37)), ~.),
  "pca_fit 300 x 2,000, 2,000 terms" = function() {
    by_formula(as.data.frame(noise(300, 2000)), reformulate(paste0("V", 1:2000)))
  },
  "pca_fit 20,011 x 301, sparse" = function() {
    x <- sparse_data(20011, 301, 3e5)
    pair(function() pca_fit(x), function() prcomp(as.matrix(x)), "prcomp", same_fit)
  },
  "pca_fit 20,011 x 301, condition 1e12" = function() against_prcomp(graded_data(20011, 301, 12)),
  "pca_fit 301 x 20,011, condition 1e12" = function() against_prcomp(graded_data(301, 20011, 12)),
  "pca_fit 1,024 x 1,024, condition 1e12" = function() against_prcomp(graded_data(1024, 1024, 12)),
  "pca_fit 20,011 x 301, rank 10" = function() against_prcomp(graded_data(20011, 301, 1, 10)),
  "pca_fit 999 x 1,100, rank 10" = function() against_prcomp(graded_data(999, 1100, 1, 10)),
  "pca_fit 20,011 x 301, method svd" = function() {
    x <- noise(20011, 301)
    pair(function() pca_fit(x, method = "svd"), function() prcomp(x), "prcomp", same_fit)
  },
  "pca_fit 100,003 x 37, weights" = function() {
    x <- noise(100003, 37)
    w <- runif(100003)
    pair(
      function() pca_fit(x, weights = w)$sdev,
      function() unname(princomp(x, covmat = cov.wt(x, w))$sdev),
      "princomp"
    )
  },
  "pca_fit bfi, pairwise" = function() {
    x <- psych::bfi[1:25]
    pair(
      function() pca_fit(x, scale. = TRUE, missing = "pairwise")$sdev^2,
      function() psych::principal(x, 5, rotate = "none", missing = TRUE)$values,
      "principal"
    )
  },
  "pca_cov 24 x 24" = function() {
    pair(
      function() pca_cov(Harman74.cor)$sdev,
      function() unname(princomp(covmat = Harman74.cor)$sdev),
      "princomp"
    )
  },
  "pca_cov 1,001 x 1,001" = function() {
    x <- cov(noise(2000, 1001))
    pair(function() pca_cov(x)$sdev^2, function() eigen(x, symmetric = TRUE)$values, "eigen")
  },
  "pca_top 100 x 30, k = 2" = function() against_truncated(noise(100, 30), 2),
  "pca_top 1,000 x 500 noise, k = 3" = function() against_truncated(noise(1000, 500), 3),
  "pca_top 3,001 x 9,001, k = 7" = function() against_truncated(dense_data(3001, 9001), 7),
  "pca_top 5,000 x 3,000 noise, k = 5" = function() against_truncated(noise(5000, 3000), 5),
  "pca_top sparse 2,000 x 1,000, 10 k, k = 5" = function() {
    against_truncated(sparse_data(2000, 1000, 1e4), 5)
  },
  "pca_top sparse 100,000 x 50,000, 200 k, k = 10" = function() {
    against_truncated(Matrix::rsparsematrix(1e5, 5e4, nnz = 2e5), 10)
  },
  "pca_top sparse 20,000 x 20,000, 100 k, k = 2" = function() {
    against_truncated(Matrix::rsparsematrix(2e4, 2e4, nnz = 1e5), 2)
  },
  "predict, one row of a matrix" = function() {
    row <- as.matrix(iris[1, 1:4])
    on_fits(iris[1:4], function(fit, x) predict(fit, row), "prcomp")
  },
  "predict, one row of a data frame" = function() {
    row <- iris[1, ]
    on_fits(iris[1:4], function(fit, x) predict(fit, row), "prcomp")
  },
  "predict 100,003 x 37" = function() on_fits(noise(100003, 37), predict, "prcomp"),
  "summary" = function() on_fits(mtcars, function(fit, x) summary(fit)$importance, "prcomp"),
  "fitted 100,003 x 37" = function() {
    fit <- pca_fit(noise(100003, 37), rank. = 5)
    pair(
      function() fitted(fit),
      function() t(tcrossprod(fit$rotation, fit$x) + fit$center),
      "tcrossprod"
    )
  },
  "tidy 100,003 x 37" = function() {
    on_fits(noise(100003, 37), function(fit, x) broom::tidy(fit), "broom", same_last_column)
  },
  "augment 100,003 x 37" = function() {
    on_fits(noise(100003, 37), broom::augment, "broom", same_last_column)
  },
  "tucker_congruence 25 x 5" = function() {
    a <- noise(25, 5)
    pair(
      function() tucker_congruence(a, a)$matrix,
      function() psych::factor.congruence(a, a, 15),
      "psych"
    )
  },
  "tucker_congruence 600 x 500" = function() {
    a <- noise(600, 500)
    b <- noise(600, 500)
    pair(
      function() tucker_congruence(a, b)$perm,
      function() {
        c(clue::solve_LSAP(
          abs(crossprod(a, b)) / sqrt(tcrossprod(colSums(a^2), colSums(b^2))),
          TRUE
        ))
      },
      "crossprod, clue"
    )
  },
  "pca_regress 32 x 10, k = 3" = function() {
    pair(
      function() fitted(pca_regress(mpg ~ ., mtcars, 3)),
      function() fitted(pls::pcr(mpg ~ ., 3, data = mtcars))[, 1L, 3L],
      "pcr"
    )
  },
  "pca_regress 61 x 401, 7 folds" = function() against_pcr(61, 401, rep_len(1:7, 61), 10, TRUE),
  "pca_regress 200,003 x 11, 5 folds" = function() {
    against_pcr(200003, 11, rep_len(1:5, 200003), 11, FALSE)
  },
  "pca_rotate 2,001 x 20, varimax" = function() {
    fit <- pca_top(noise(500, 20) %*% (noise(20, 2001)^3), 20)
    loadings <- fit$rotation %*% diag(fit$sdev)
    pair(
      function() pca_rotate(fit)$loadings,
      function() varimax(loadings, eps = 1e-10)$loadings[],
      "varimax",
      function(ours, peer) tucker_congruence(ours, peer)$tucker_value > 0.9999
    )
  },
  "pca_outliers 100,003 x 37" = function() {
    x <- noise(100003, 37)
    fit <- pca_fit(x, rank. = 5)
    pair(
      function() pca_outliers(fit, x)$q,
      function() {
        centred <- scale(x, fit$center, FALSE)
        rowSums((centred - centred %*% fit$rotation %*% t(fit$rotation))^2)
      },
      "by hand"
    )
  },
  "pca_compare_groups bfi, 199 permutations" = function() {
    x <- as.matrix(bfi())
    group <- psych::bfi[rownames(x), "gender"]
    matched <- function(group) {
      parts <- lapply(1:2, function(g) prcomp(x[group == g, ], retx = FALSE, rank. = 5)$rotation)
      size <- abs(crossprod(parts[[1L]], parts[[2L]]))
      size[cbind(1:5, clue::solve_LSAP(size, TRUE))]
    }
    pair(
      function() pca_compare_groups(x, group, 5, times = 199)$congruence$matched,
      function() cbind(matched(group), replicate(199, matched(sample(group))))[, 1L],
      "prcomp, clue"
    )
  },
  "pca_moments 100,003 x 37" = function() {
    x <- noise(100003, 37)
    pair(function() crossprod(pca_moments(x)$factor) / 100002, function() cov.wt(x)$cov, "cov.wt")
  },
  "library()" = function() pair(in_new_r("loadstone"), in_new_r("irlba"), "irlba", identical)
)
