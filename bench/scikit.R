# Rscript bench/scikit.R PYTHON: pca_fit() beside scikit-learn, on the same numbers.
source("bench/setup.R")
python <- commandArgs(trailingOnly = TRUE)[1L]
file <- tempfile()
shapes <- list(c(200000L, 100L), c(20000L, 500L), c(200L, 50000L), c(1500L, 1500L))
ratios <- vapply(shapes, FUN.VALUE = 1, function(shape) {
  set.seed(1)
  x <- dense_data(shape[1L], shape[2L])
  writeBin(c(t(x)), file)
  peer <- as.numeric(system2(python, c("bench/scikit.py", file, shape), stdout = TRUE))
  stopifnot(close_to(pca_fit(x)$sdev[1:10], peer[-1L]))
  ours <- seconds(function() pca_fit(x))
  ratio <- peer[1L] / ours
  cat(sprintf("%s: %.3f s, scikit-learn %.3f s, %.1fx\n", toString(shape), ours, peer[1L], ratio))
  ratio
})
cat(sprintf("geometric mean %.1fx\n", exp(mean(log(ratios)))))
