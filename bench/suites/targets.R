# The workloads that have a target ratio.

against_prcomp <- function(x, target = NULL, ...) {
  list(
    ours = function() pca_fit(x, ...),
    peers = list(prcomp = function() prcomp(x, ...)),
    check = same_fit,
    target = target
  )
}

against_pcr <- function(n, p, folds, ncomp, scale, target = NULL) {
  x <- dense_data(n, p)
  data <- data.frame(x, y = drop(x %*% rnorm(p)) + rnorm(n))
  segments <- unname(split(seq_len(n), folds))
  list(
    ours = function() pca_regress(y ~ ., data, scale. = scale, folds = folds),
    peers = list(pcr = function() {
      pls::pcr(
        y ~ .,
        ncomp = ncomp,
        data = data,
        scale = scale,
        validation = "CV",
        segments = segments
      )
    }),
    check = function(ours, peer) {
      close_to(ours$cv$rmsep[1L + seq_len(ncomp)], sqrt(c(peer$validation$PRESS) / n))
    },
    target = target
  )
}

# irlba keeps its looser default tolerance, so its values are checked more loosely.
against_truncated <- function(x, k, target = NULL) {
  unit <- sqrt(nrow(x) - 1)
  list(
    ours = function() pca_top(x, k),
    peers = Filter(
      Negate(is.null),
      list(
        irlba = function() irlba::irlba(x, k, center = Matrix::colMeans(x))$d / unit,
        RSpectra = function() {
          RSpectra::svds(x, k, opts = list(center = Matrix::colMeans(x), tol = 1e-6))$d / unit
        },
        # It takes minutes on flat spectra, so it runs on the target workloads only.
        eigencore = if (!is.null(target) && requireNamespace("eigencore", quietly = TRUE)) {
          function() {
            withr::local_options(eigencore.dense_fallback_mb = 4000)
            eigencore::svd_partial(eigencore::center(x), k, tol = 1e-6)$d / unit
          }
        }
      )
    ),
    check = function(ours, peer) close_to(ours$sdev, peer, 1e-4),
    target = target,
    one_thread = isS4(x)
  )
}

# A call that may take `allowed` times as long as `calls` plain calls of pca_top().
against_plain <- function(x, k, ours, check, allowed, calls = 1L) {
  list(
    ours = ours,
    peers = list("plain pca_top" = function() {
      for (call in seq_len(calls)) {
        fit <- pca_top(x, k)
      }
      fit
    }),
    check = check,
    target = rep(round(1 / allowed, 2), 2)
  )
}

# `make(x)` gives the call with the option and a call that must have the same `sdev`.
with_sparse_option <- function(make) {
  x <- sparse_data(50000, 2000, 9.5e6)
  calls <- make(x)
  check <- function(ours, peer) close_to(ours$sdev, calls$same()$sdev, 1e-6)
  against_plain(x, 50, calls$ours, check, 1.3)
}

targets <- list(
  "pca_fit 1,000 x 4, scaled" = function() {
    against_prcomp(dense_data(1000, 4), c(3, 3), scale. = TRUE)
  },
  "pca_fit 200,000 x 100" = function() against_prcomp(dense_data(200000, 100), c(15, 50)),
  "pca_fit 200,000 x 100, rank 10" = function() {
    against_prcomp(dense_data(200000, 100), c(30, 80), rank. = 10)
  },
  "pca_fit 20,000 x 500" = function() against_prcomp(dense_data(20000, 500), c(5, 30)),
  "pca_fit 200 x 50,000" = function() against_prcomp(dense_data(200, 50000), c(15, 40)),
  "pca_fit 1,500 x 1,500" = function() against_prcomp(dense_data(1500, 1500), c(4, 4)),
  "pca_fit 4,000 x 4,000" = function() against_prcomp(dense_data(4000, 4000), 4),
  "pca_fit 2,000 x 2,000, one column times 1e6" = function() {
    x <- dense_data(2000, 2000)
    x[, 7] <- x[, 7] * 1e6
    against_prcomp(x, c(2.5, 2.5))
  },
  "pca_fit 20,000 x 500, units graded over 1e6" = function() {
    units <- 10^seq(0, 6, length.out = 500)
    against_prcomp(dense_data(20000, 500) * rep(units, each = 20000), c(6, 30))
  },
  "pca_fit 3,000 x 3,000, rank 10" = function() {
    x <- dense_data(3000, 3000)
    list(
      ours = function() pca_fit(x, rank. = 10),
      peers = list("full pca_fit" = function() pca_fit(x)),
      check = same_fit,
      target = c(2, 2)
    )
  },
  "pca_top dense 20,000 x 2,000, k = 10" = function() {
    against_truncated(dense_data(20000, 2000), 10, c(4, 7))
  },
  "pca_top dense 20,000 x 2,000, k = 50" = function() {
    against_truncated(dense_data(20000, 2000), 50, c(5, 7))
  },
  "pca_top sparse 50,000 x 2,000, 9.5 M, k = 50" = function() {
    against_truncated(sparse_data(50000, 2000, 9.5e6), 50, c(14, 14))
  },
  "pca_top sparse 30,000 x 20,000, 19 M, k = 30" = function() {
    against_truncated(sparse_data(30000, 20000, 19e6), 30, c(8, 8))
  },
  "pca_top sparse 9.5 M, weights" = function() {
    with_sparse_option(function(x) {
      weights <- runif(nrow(x), 0.5, 1.5)
      list(
        ours = function() pca_top(x, 50, weights = weights),
        same = function() pca_fit(x, rank. = 1, weights = weights)["sdev"] |> lapply(head, 50)
      )
    })
  },
  "pca_top sparse 9.5 M, variables" = function() {
    with_sparse_option(function(x) {
      chosen <- sample(ncol(x), 1900)
      list(
        ours = function() pca_top(x, 50, variables = chosen),
        same = function() pca_top(x[, chosen], 50)
      )
    })
  },
  "pca_top sparse 9.5 M, clip" = function() {
    with_sparse_option(function(x) {
      capped <- x
      capped@x <- pmin(x@x, 1.5 + rep(Matrix::colMeans(x), diff(x@p)))
      list(
        ours = function() pca_top(x, 50, clip = 1.5),
        same = function() pca_top(capped, 50, center = Matrix::colMeans(x))
      )
    })
  },
  "pca_top sparse 9.5 M, observations in columns" = function() {
    with_sparse_option(function(x) {
      turned <- Matrix::t(x)
      list(
        ours = function() pca_top(turned, 50, observations = "columns"),
        same = function() pca_top(x, 50)
      )
    })
  },
  "pca_boot sparse 5,000 x 2,500, k = 2, 40 draws" = function() {
    x <- sparse_data(5000, 2500, 6e5)
    check <- function(ours, peer) close_to(sqrt(colSums(ours$loadings^2)), peer$sdev, 1e-6)
    against_plain(x, 2, function() pca_boot(x, 2, times = 40), check, 3, calls = 40L)
  },
  "pca_regress sparse 5,000 x 2,500, k = 10, 10 folds" = function() {
    x <- sparse_data(5000, 2500, 6e5)
    y <- as.vector(x %*% rnorm(2500)) + rnorm(5000)
    check <- function(ours, peer) {
      fitted <- fitted(lm(y ~ peer$x[, seq_len(ours$k)]))
      length(ours$cv$rmsep) == 11L && close_to(fitted(ours), fitted, 1e-4)
    }
    against_plain(x, 10, function() pca_regress(x, y, max_k = 10), check, 3, calls = 10L)
  },
  "pca_regress 5,000 x 200, scaled, 10 folds" = function() {
    against_pcr(5000, 200, rep_len(1:10, 5000), 30, TRUE, c(15, 15))
  },
  "pca_regress 500 x 50, leave one out" = function() {
    against_pcr(500, 50, 1:500, 20, FALSE, c(10, 10))
  },
  "pca_select bfi, 100 draws" = function() {
    items <- na.omit(psych::bfi[1:25])
    list(
      ours = function() pca_select(items, scale. = TRUE),
      peers = list(fa.parallel = function() {
        capture.output(result <- psych::fa.parallel(items, fa = "pc", n.iter = 100, plot = FALSE))
        result
      }),
      check = function(ours, peer) abs(ours$k[["parallel"]] - peer$ncomp) <= 1,
      target = c(50, 50)
    )
  },
  "pca_boot bfi, varimax of 5, 1,000 draws" = function() {
    items <- as.matrix(na.omit(psych::bfi[1:25]))
    rotated <- function(x) {
      fit <- prcomp(x, scale. = TRUE, rank. = 5)
      unclass(varimax(fit$rotation %*% diag(fit$sdev[1:5]))$loadings)
    }
    list(
      ours = function() pca_boot(items, 5, scale. = TRUE, rotate = "varimax"),
      peers = list("prcomp, varimax" = function() {
        replicate(1000, rotated(items[sample(nrow(items), replace = TRUE), ]))
      }),
      check = function(ours, peer) {
        aligned <- apply(peer, 3L, function(loadings) {
          pairs <- tucker_congruence(ours$loadings, loadings)
          t(t(loadings[, pairs$perm]) * sign(pairs$tucker_vector))
        })
        close_to(c(ours$se), apply(aligned, 1L, sd), 0.15)
      },
      target = c(10, 10)
    )
  },
  "tucker_congruence 100,000 x 50" = function() {
    a <- noise(100000, 50)
    b <- a[, sample(50)] + noise(100000, 50)
    list(
      ours = function() tucker_congruence(a, b),
      peers = list("crossprod, clue" = function() {
        size <- abs(crossprod(a, b)) / sqrt(tcrossprod(colSums(a^2), colSums(b^2)))
        mean(size[cbind(1:50, clue::solve_LSAP(size, maximum = TRUE))])
      }),
      check = function(ours, peer) close_to(ours$tucker_value, peer),
      target = c(4, 4)
    )
  }
)

# The reference BLAS would take minutes over the first, and plays no part in the others.
if (blas_name() != "OpenBLAS") {
  targets <- targets[!grepl("4,000 x|3,000 x|sparse 9.5 M|sparse 5,000", names(targets))]
}
