# Counts of an allele in populations that have drifted apart (Balding and Nichols), with the
# population of each person as an attribute.
population_calls <- function(n, p, groups = 3, drift = 0.05, gaps = 0) {
  ancestral <- runif(p, 0.1, 0.9)
  odds <- (1 - drift) / drift
  frequency <- matrix(rbeta(p * groups, ancestral * odds, (1 - ancestral) * odds), p)
  group <- rep_len(seq_len(groups), n)
  x <- matrix(rbinom(n * p, 2, t(frequency)[group, ]) + 0, n)
  x[runif(n * p) < gaps] <- NA
  `dimnames<-`(x, list(paste0("id", seq_len(n)), paste0("rs", seq_len(p))))
}

# Writes counts of the first allele as a PLINK 1 fileset, and returns its prefix.
write_plink <- function(x, first = "A", second = "G", prefix = tempfile("calls")) {
  codes <- matrix(0L, 4L * ceiling(nrow(x) / 4), ncol(x))
  codes[seq_len(nrow(x)), ] <- ifelse(is.na(x), 1L, c(3L, 2L, 0L)[x + 1L])
  bytes <- colSums(matrix(codes, 4L) * 4L^(0:3))
  writeBin(as.raw(c(0x6c, 0x1b, 1, bytes)), paste0(prefix, ".bed"))
  variants <- paste(1, colnames(x), 0, seq_len(ncol(x)), first, second, sep = "\t")
  writeLines(variants, paste0(prefix, ".bim"))
  writeLines(paste("family", rownames(x), 0, 0, 1, -9), paste0(prefix, ".fam"))
  prefix
}

as_genotypes <- function(x, ...) pca_genotypes(write_plink(x, ...))

# Data that bring their own table, for the storages that conformance is checked on.
with_table <- function(table) structure(list(table = table), class = "test_table")
registerS3method("as_storage", "test_table", function(x, ...) x$table, asNamespace("loadstone"))

# Genotypes with the defaults of any other matrix.
bare_genotypes <- function(x) {
  with_table(replace(as_storage(as_genotypes(x), "x"), "defaults", list(NULL)))
}

# What the core sees of a DelayedMatrix that is cut along a side, with room for one block.
in_blocks <- function(x, cut, step) {
  read <- function(number) {
    part <- (seq_len(dim(x)[cut]) - 1L) %/% step + 1L == number
    as_storage(if (cut == 1L) x[part, , drop = FALSE] else x[, part, drop = FALSE], "x")
  }
  shape <- replace(dim(x), cut, step)
  layout <- list(dim = dim(x), cut = cut, shape = shape, budget = 8 * prod(shape), read = read)
  with_table(new_table("delayed", layout, dim(x), dimnames(x), "x"))
}

# Until the caller returns, a DelayedMatrix is read in blocks of so many cells.
local_blocks <- function(cells, envir = parent.frame()) {
  testthat::skip_if_not_installed("DelayedArray")
  set <- function(bytes) suppressMessages(DelayedArray::setAutoBlockSize(bytes))
  before <- DelayedArray::getAutoBlockSize()
  withr::defer(set(before), envir)
  set(8 * cells)
}

# Containers are slow to make, so each distinct matrix is stored once.
once_for_each <- function(store) {
  stored <- new.env()
  function(x) rlang::env_cache(stored, rlang::hash(x), store(x))
}

in_hdf5 <- once_for_each(function(x) HDF5Array::writeHDF5Array(x, with.dimnames = TRUE))

in_experiment <- once_for_each(function(x) {
  SingleCellExperiment::SingleCellExperiment(list(counts = x + 1, logcounts = x))
})

in_seurat <- once_for_each(function(x) {
  cells <- SeuratObject::CreateSeuratObject(as_sparse(replace(x, TRUE, 1)))
  SeuratObject::SetAssayData(cells, "data", new.data = as_sparse(x), assay = "RNA")
})

# Counts of genes by cells, from three types of cell.
cell_counts <- function(genes = 60, cells = 150) {
  rate <- matrix(rgamma(genes * 3, 0.4, 1), genes)[, rep_len(1:3, cells)] + 0.02
  matrix(
    rpois(genes * cells, rate) + 0,
    genes,
    dimnames = list(paste0("gene", seq_len(genes)), paste0("cell", seq_len(cells)))
  )
}

expect_same_rows <- function(actual, expected, tolerance = 1e-9) {
  fields <- c("sdev", "rotation", "center", "scale", "total_variance", "x", "distance")
  testthat::expect_equal(unclass(actual)[fields], unclass(expected)[fields], tolerance = tolerance)
}
