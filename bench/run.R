# Rscript bench/run.R SUITE [PATTERN] [OUTPUT]
# Times the workloads of bench/suites/SUITE.R whose names match PATTERN, under the BLAS in use.
source("bench/setup.R")
arguments <- commandArgs(trailingOnly = TRUE)
for (file in Sys.glob("bench/suites/*.R")) {
  source(file)
}
workloads <- get(arguments[1L])
for (name in grep(c(arguments[-1L], "")[1L], names(workloads), value = TRUE)) {
  row <- measure(name, workloads[[name]])
  cat(sprintf(
    "%-9s %-48s %9.3g s  %-18s %9.3g s %7.1fx  target %gx %s\n",
    row$blas,
    name,
    row$ours,
    row$peer,
    row$theirs,
    row$ratio,
    row$target,
    if (row$ratio < row$target) "MISSED" else ""
  ))
  if (length(arguments) == 3L) {
    exists <- file.exists(arguments[3L])
    write.table(
      row,
      arguments[3L],
      append = exists,
      sep = ",",
      row.names = FALSE,
      col.names = !exists
    )
  }
}
