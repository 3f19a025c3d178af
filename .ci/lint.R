# Lints all R code: the package, its tests and vignettes, and the scripts beside it.
files <- c(
  Sys.glob(c("R/*.R", "tests/*.R", "tests/testthat/*.R", "bench/*.R", "tools/*.R", ".ci/*.R")),
  Sys.glob("vignettes/*.Rmd")
)
files <- setdiff(files, "R/RcppExports.R")

# The helpers of the tests and benchmarks are shared between files.
library(testthat)
library(loadstone)
shared <- Sys.glob(c("tests/testthat/helper-*.R", "bench/*/*.R"))
for (file in c(shared, "tools/install.R")) {
  source(file)
}

lints <- lapply(union(files, shared), lintr::lint)
for (found in lints) {
  print(found)
}
quit(status = as.integer(sum(lengths(lints)) > 0L))
