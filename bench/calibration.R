# Rscript bench/calibration.R DIRECTORY [SECONDS] [PATTERN] [FACTOR]
# Simulates every stated rate, and prints the table of docs/calibration.md. Each cell has its own
# seed and is saved in DIRECTORY, so a run that is stopped, or ends after SECONDS, goes on from
# there. PATTERN chooses cells by "study size data condition structure", and FACTOR multiplies
# their runs.
library(loadstone)
options(loadstone.threads = 1)
source("bench/calibration/populations.R")
source("bench/calibration/studies.R")

arguments <- commandArgs(trailingOnly = TRUE)
directory <- arguments[1L]
deadline <- Sys.time() + as.numeric(c(arguments[-1L], Inf)[1L])
pattern <- c(arguments[-(1:2)], "")[1L]
multiple <- as.numeric(c(arguments[-(1:3)], 1)[1L])
dir.create(directory, showWarnings = FALSE)

# Every kind of data at every size; then every condition with every size and every kind of data,
# as a Latin square; then ties, and the hardest gaps.
grid <- read.table(header = TRUE, text = "
  size    data   condition  structure
  50x12   normal complete   apart
  50x12   heavy  complete   apart
  50x12   five   complete   apart
  300x12  normal complete   apart
  300x12  heavy  complete   apart
  300x12  five   complete   apart
  50x120  normal complete   apart
  50x120  heavy  complete   apart
  50x120  five   complete   apart
  50x12   five   weights    apart
  300x12  heavy  weights    apart
  50x120  normal weights    apart
  50x12   heavy  pairwise   apart
  300x12  normal pairwise   apart
  50x120  five   pairwise   apart
  50x12   normal impute     apart
  300x12  five   impute     apart
  50x120  heavy  impute     apart
  300x12  normal impute50   apart
  300x12  normal complete   tied
  300x12  normal complete   near
  50x12   heavy  complete   tied
  300x12  five   weights    tied
  300x12  heavy  pairwise   near
  50x120  normal complete   tied
  300x12  normal complete   excess
  50x120  five   complete   excess
")

# The mean over the runs of each of a study's rates, and its standard error.
simulate <- function(study, design) {
  population <- new_population(design)
  runs <- (multiple * study$runs) %/% if (population$is_costly) study$saving else 1
  rates <- suppressMessages(suppressWarnings(replicate(runs, study$run(population), FALSE)))
  rates <- do.call(rbind, rates)
  rbind(rate = colMeans(rates), error = apply(rates, 2L, sd) / sqrt(runs))
}

cell <- function(name, design) {
  label <- paste(name, paste(design, collapse = " "))
  file <- file.path(directory, paste0(gsub(" ", "-", label), ".rds"))
  if (!file.exists(file) && grepl(pattern, label) && Sys.time() < deadline) {
    set.seed(sum(utf8ToInt(label) * seq_len(nchar(label))))
    saveRDS(simulate(studies[[name]], design), file)
  }
  found <- if (file.exists(file)) 100 * readRDS(file)
  if (is.null(found)) {
    return(rep("", length(studies[[name]]$rates)))
  }
  promised <- do.call(rbind, studies[[name]]$rates)
  misses <- found["rate", ] < promised[, 1L] | found["rate", ] > promised[, 2L]
  text <- sprintf(ifelse(misses, "**%.1f** (%.1f)", "%.1f (%.1f)"), found[1L, ], found[2L, ])
  replace(text, is.na(misses), "")
}

show_row <- function(cells) cat("|", paste(cells, collapse = " | "), "|\n")
header <- c(names(grid), unlist(lapply(studies, function(study) names(study$rates))))
show_row(header)
show_row(rep("---", length(header)))
for (i in seq_len(nrow(grid))) {
  design <- unlist(grid[i, ])
  show_row(c(design, unlist(lapply(names(studies), cell, design))))
}
