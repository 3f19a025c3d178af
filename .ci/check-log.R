# Fails on any finding in the log of R CMD check, but for the note on a new
# submission and the one on suggested packages that this R cannot have.
findings <- tools::check_packages_in_dir_details(logs = commandArgs(trailingOnly = TRUE))
findings <- findings[!findings$Status %in% c("OK", "INFO", "Note_to_CRAN_maintainers"), ]
output <- trimws(gsub("\\s+", " ", findings$Output))
absent <- "^Packages suggested but not available for checking:( .(arrow|duckdb|pool|sparklyr).,?)+$"
expected <- grepl("^Maintainer: [^>]*>.( New submission)?$", output) | grepl(absent, output)
if (!all(expected)) {
  print(findings[!expected, ])
  quit(status = 1L)
}
