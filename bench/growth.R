# Rscript bench/growth.R: time and peak memory at a tenth of the size and at the full size.
source("bench/setup.R")
suppressPackageStartupMessages(library(Matrix))

tall <- function(share) dense_data(1e6 * share, 100)
cases <- list(
  "pca_fit 1,000,000 x 100" = list(tall, pca_fit),
  "pca_fit 1,000,000 x 100, data frame, rank 10" = list(
    function(share) as.data.frame(tall(share)),
    function(x) pca_fit(x, rank. = 10)
  ),
  "pca_fit 200 x 500,000" = list(function(share) dense_data(200, 5e5 * share), pca_fit),
  "pca_top 100,000 x 2,000, k = 10" = list(
    function(share) dense_data(1e5 * share, 2000),
    function(x) pca_top(x, 10)
  ),
  "pca_top sparse 1,000,000 x 20,000, 200 M, k = 30" = list(
    function(share) sparse_data(1e6 * share, 20000, 2e8 * share),
    function(x) pca_top(x, 30)
  )
)

for (name in names(cases)) {
  for (share in c(0.1, 1)) {
    set.seed(1)
    x <- cases[[name]][[1L]](share)
    fit <- function() cases[[name]][[2L]](x)
    peak <- peak_growth(fit)
    # The first scores have the variance that is reported for them.
    stopifnot(close_to(sd(peak$result$x[, 1L]), peak$result$sdev[1L]))
    beyond <- peak$mb - size_mb(peak$result)
    peak <- NULL
    cat(sprintf(
      "%-50s at %3g%%: %6.3g s; input %5.0f MB; beyond the result %5.0f MB\n",
      name,
      100 * share,
      seconds(fit),
      size_mb(x),
      beyond
    ))
  }
}
