# Rscript bench/omics.R DIRECTORY WORKLOAD
# The workload "make" writes the inputs to the directory. The others are timed once each, with the
# peak memory of our call: "plink10", "plink20", "scater" and "hdf5". With "alone" after the
# workload, the peer is left out.
source("bench/setup.R")
arguments <- commandArgs(trailingOnly = TRUE)
path <- function(name) file.path(arguments[1L], name)

# 10,000 people from 12 populations at 60,000 variants, with 0.5% of the calls missing.
write_fileset <- function(prefix, n = 10000, p = 60000, groups = 12, drift = 0.02) {
  bed <- file(paste0(prefix, ".bed"), "wb")
  on.exit(close(bed))
  writeBin(as.raw(c(0x6c, 0x1b, 1)), bed)
  group <- sample(groups, n, replace = TRUE)
  odds <- (1 - drift) / drift
  for (ancestral in runif(p, 0.05, 0.95)) {
    frequency <- rbeta(groups, ancestral * odds, (1 - ancestral) * odds)
    draw <- runif(n)
    codes <- 3L - (draw < (1 - (1 - frequency)^2)[group]) - 2L * (draw < (frequency^2)[group])
    codes[sample.int(n, rbinom(1, n, 0.005))] <- 1L
    writeBin(as.raw(c(1, 4, 16, 64) %*% matrix(codes, 4L)), bed)
  }
  writeLines(sprintf("1 rs%d 0 %d A G", 1:p, 1:p), paste0(prefix, ".bim"))
  writeLines(sprintf("pop%d id%d 0 0 1 -9", group, 1:n), paste0(prefix, ".fam"))
}

make <- function() {
  set.seed(1)
  write_fileset(path("people"))
  cells <- Matrix::t(sparse_data(100000, 2000, 19e6))
  saveRDS(cells, path("cells.rds"), compress = FALSE)
  HDF5Array::writeHDF5Array(cells, path("cells.h5"), "logcounts", as.sparse = FALSE)
}

compare <- function(ours, peer, name) {
  run <- peak_growth(function() c(system.time(fit <- ours())[3L], size_mb(fit)))
  seconds <- run$result[[1L]]
  cat(sprintf("ours %.2f s, %.0f MB beyond the result\n", seconds, run$mb - run$result[[2L]]))
  if (length(arguments) < 3L) {
    theirs <- system.time(peer())[[3L]]
    cat(sprintf("%s %.2f s, which is %.2f times ours\n", name, theirs, theirs / seconds))
  }
}

against_plink <- function(k) {
  cat(sprintf("The file's own pages are %.0f MB.\n", file.size(path("people.bed")) / 2^20))
  options <- c("--bfile", path("people"), "--pca", k, "approx --threads 2 --out", path("plink"))
  compare(
    function() pca_top(pca_genotypes(path("people")), k),
    function() stopifnot(system2("plink2", options, stdout = FALSE) == 0L),
    "plink2"
  )
}

against_scater <- function() {
  loadNamespace("scater")
  cells <- SingleCellExperiment::SingleCellExperiment(list(logcounts = readRDS(path("cells.rds"))))
  compare(
    function() pca_top(cells, 50, scale. = TRUE),
    function() scater::calculatePCA(cells, ncomponents = 50, ntop = 2000, scale = TRUE),
    "scater"
  )
}

against_one_pass <- function() {
  cells <- HDF5Array::HDF5Array(path("cells.h5"), "logcounts")
  compare(
    function() pca_top(cells, 50, scale. = TRUE, observations = "columns"),
    function() DelayedArray::blockApply(cells, function(block) NULL),
    "one pass"
  )
}

invisible(switch(
  arguments[2L],
  make = make(),
  plink10 = against_plink(10),
  plink20 = against_plink(20),
  scater = against_scater(),
  hdf5 = against_one_pass()
))
