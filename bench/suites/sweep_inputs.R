# The sweep's part for the shared arguments and the methods of fits and regressions, each
# at a usual size and at ten times that, beside what a user would otherwise write.

same_leading <- function(ours, peer) close_to(ours$sdev[1:2], unname(peer$sdev[1:2]), 1e-6)

on_regressions <- function(x, use, check = close_to) {
  data <- data.frame(x, y = drop(x %*% rnorm(ncol(x))) + rnorm(nrow(x)))
  ours <- pca_regress(y ~ ., data, ncol(x))
  peer <- lm(y ~ ., data)
  pair(function() use(ours, data), function() use(peer, data), "lm", check)
}

beside_prcomp <- function(ours, peer) pair(ours, peer, "prcomp", same_leading)

with_gaps <- function(x) replace(x, sample(length(x), length(x) %/% 200), NA)

# Each takes a dense matrix.
input_cases <- list(
  "observations in columns" = function(x) {
    x <- t(x)
    beside_prcomp(function() pca_fit(x, observations = "columns"), function() prcomp(t(x)))
  },
  "variables" = function(x) {
    some <- sample(ncol(x), ncol(x) %/% 2)
    beside_prcomp(function() pca_fit(x, variables = some), function() prcomp(x[, some]))
  },
  "omit" = function(x) {
    x <- as.data.frame(with_gaps(x))
    beside_prcomp(function() pca_fit(x, missing = "omit"), function() prcomp(na.omit(x)))
  },
  "mean" = function(x) {
    x <- with_gaps(x)
    fill <- function() apply(x, 2L, function(v) replace(v, is.na(v), mean(v, na.rm = TRUE)))
    beside_prcomp(function() pca_fit(x, missing = "mean"), function() prcomp(fill()))
  },
  "clip" = function(x) {
    beside_prcomp(
      function() pca_fit(x, scale. = TRUE, clip = 2),
      function() prcomp(pmin(pmax(scale(x), -2), 2), center = FALSE)
    )
  },
  "constant" = function(x) {
    x[, 3] <- 1
    beside_prcomp(
      function() pca_fit(x, scale. = TRUE, constant = "drop"),
      function() prcomp(x[, apply(x, 2L, sd) > 0], scale. = TRUE)
    )
  },
  "formula with log() and subset" = function(x) {
    data <- as.data.frame(exp(x / 10))
    formula <- reformulate(c("log(V1)", "log(V2)", names(data)[-(1:2)]))
    beside_prcomp(
      function() pca_fit(formula, data, subset = data$V3 > median(data$V3)),
      function() prcomp(formula, data, subset = data$V3 > median(data$V3))
    )
  },
  "chunks" = function(x) {
    chunks <- lapply(split(seq_len(nrow(x)), seq_len(nrow(x)) %% 5L), function(i) x[i, ])
    open <- function(i = 0L) function() if ((i <<- i + 1L) <= 5L) chunks[[i]]
    beside_prcomp(function() pca_fit(open()), function() prcomp(do.call(rbind, chunks), FALSE))
  },
  "spearman" = function(x) {
    beside_prcomp(
      function() pca_fit(x, correlation = "spearman"),
      function() prcomp(apply(x, 2L, rank), scale. = TRUE)
    )
  },
  "pca_mixed" = function(x) {
    data <- data.frame(x[, 1:8], a = cut(x[, 9], 4), b = cut(x[, 10], 3))
    check <- function(ours, peer) close_to(ours$sdev[1:2]^2, unname(peer$eig[1:2, 1]), 1e-3)
    peer <- function() FactoMineR::FAMD(data, graph = FALSE)
    pair(function() pca_mixed(data), peer, "FAMD", check)
  },
  "predict, whitened" = function(x) {
    ours <- pca_fit(x)
    peer <- prcomp(x)
    whiten <- function() base::sweep(predict(peer, x), 2L, peer$sdev, "/")
    pair(function() predict(ours, x, whiten = TRUE), whiten, "prcomp", same_sizes)
  },
  "residuals" = function(x) {
    ours <- pca_fit(x, rank. = 5)
    peer <- prcomp(x, rank. = 5)
    left <- function() base::sweep(x, 2L, peer$center) - tcrossprod(predict(peer, x), peer$rotation)
    pair(function() residuals(ours, x), left, "prcomp")
  },
  "pca_regress, weights, all components" = function(x) {
    data <- data.frame(x, y = rnorm(nrow(x)))
    w <- runif(nrow(x))
    pair(
      function() pca_regress(y ~ ., data, ncol(x), weights = w),
      function() lm(y ~ ., data, weights = w),
      "lm",
      function(ours, peer) close_to(coef(ours), coef(peer))
    )
  },
  "pca_regress, three responses, 5 folds" = function(x) {
    y <- x[, 1:3] + noise(nrow(x), 3)
    ids <- rep_len(1:5, nrow(x))
    segments <- unname(split(seq_along(ids), ids))
    pair(
      function() pca_regress(x, y, folds = ids, max_k = 10),
      function() pls::pcr(y ~ x, 10, validation = "CV", segments = segments),
      "pcr",
      function(ours, peer) close_to(ours[[2]]$cv$rmsep[-1]^2 * nrow(x), peer$validation$PRESS[2, ])
    )
  },
  "cooks.distance" = function(x) on_regressions(x, function(fit, data) cooks.distance(fit)),
  "anova" = function(x) on_regressions(x, function(fit, data) sum(anova(fit)[["Sum Sq"]])),
  "prediction intervals" = function(x) {
    on_regressions(x, function(fit, data) predict(fit, data, interval = "prediction"))
  }
)

sweep_inputs <- list()
for (rows in c(3001, 30011)) {
  names <- paste0(names(input_cases), ", ", format(rows, big.mark = ","), " x 29")
  sweep_inputs[names] <- lapply(input_cases, function(case, n = rows) {
    force(n)
    function() case(dense_data(n, 29))
  })
}
