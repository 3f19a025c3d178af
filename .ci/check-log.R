# Fails on any finding in the log of R CMD check, but for the note on a new
# submission and the one on suggested packages that this R cannot have,
# which the second argument matches.
arguments <- commandArgs(trailingOnly = TRUE)
findings <- tools::check_packages_in_dir_details(logs = arguments[1L])
findings <- findings[!findings$Status %in% c("OK", "INFO", "Note_to_CRAN_maintainers"), ]
output <- trimws(gsub("\\s+", " ", findings$Output))
absent <- sprintf("^Packages suggested but not available for checking:( .(%s).,?)+$", arguments[2L])
expected <- grepl("^Maintainer: [^>]*>.( New submission)?$", output) | grepl(absent, output)
if (!all(expected)) {
  print(findings[!expected, ])
  quit(status = 1L)
}
