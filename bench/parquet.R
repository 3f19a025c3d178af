# Rscript bench/parquet.R FOLDER
# The first run writes 10,000,000 x 50 as Parquet; later runs time a fit beside a scan.
source("bench/setup.R")
folder <- commandArgs(trailingOnly = TRUE)[1L]
truth <- file.path(folder, "_truth.rds")
if (!file.exists(truth)) {
  dir.create(folder, showWarnings = FALSE)
  set.seed(1)
  total <- 0
  for (part in 1:10) {
    x <- dense_data(1e6, 50)
    total <- total + crossprod(cbind(1, x))
    arrow::write_parquet(
      as.data.frame(x),
      file.path(folder, paste0(part, ".parquet")),
      chunk_size = 1e5
    )
  }
  covariance <- (total[-1, -1] - tcrossprod(total[1, -1]) / 1e7) / (1e7 - 1)
  saveRDS(sqrt(eigen(covariance)$values), truth)
  quit()
}
dataset <- arrow::open_dataset(folder)
stopifnot(close_to(pca_fit(dataset)$sdev, readRDS(truth)))
fit <- seconds(function() pca_fit(dataset), first = 1)
peak <- resident_mb("VmHWM")
cat(sprintf("Parquet 10,000,000 x 50: fit %.2f s at a peak of %.0f MB\n", fit, peak))
for (pre_buffer in c(FALSE, TRUE)) {
  options <- arrow::ParquetFragmentScanOptions$create(pre_buffer = pre_buffer)
  scan <- seconds(first = 1, function() {
    reader <- arrow::Scanner$create(dataset, fragment_scan_options = options)$ToRecordBatchReader()
    while (!is.null(reader$read_next_batch())) {
      next
    }
  })
  cat(sprintf("Scan, pre_buffer = %s: %.2f s; the fit takes %.2fx\n", pre_buffer, scan, fit / scan))
}
