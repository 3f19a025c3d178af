# Installs the package and runs its tests. A test whose optional package is
# absent is skipped, unless --may-skip=PATTERN is given and does not match "FILE NAME".
source("tools/install.R")
install_checkout(c("testthat", "withr"))
Sys.setenv(NOT_CRAN = "true")

results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "loadstone",
  load_package = "installed",
  reporter = "check",
  stop_on_failure = FALSE
))[c("file", "test", "failed", "skipped", "error", "warning")]
# A file that is skipped as a whole leaves no result.
for (file in setdiff(list.files("tests/testthat", "^test-"), results$file)) {
  results[nrow(results) + 1L, ] <- list(file, "every test", 0L, TRUE, FALSE, 0L)
}
may_skip <- sub("^--may-skip=", "", grep("^--may-skip=", commandArgs(), value = TRUE))
excused <- results$skipped & grepl(c(may_skip, "")[1L], paste(results$file, results$test))
failed <- results$failed > 0L | results$error | results$warning > 0L | (results$skipped & !excused)
cat(sprintf("%s: %s\n", results$file[failed], results$test[failed]), sep = "")
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  sum(!failed & !excused),
  sum(failed),
  sum(excused)
))
quit(status = as.integer(any(failed)))
