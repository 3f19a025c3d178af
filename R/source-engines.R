# What the readers of Arrow, databases and Spark share.

# Rows to a chunk: 16 MB of doubles, but enough rows to be worth a merge.
chunk_rows <- function(columns) max(2^21 %/% max(columns, 1L), 1000)

# R enforces no version of a suggested package. The least one stands in DESCRIPTION.
check_version <- function(package) {
  check_installed(package, "to read this source")
  suggests <- utils::packageDescription("loadstone", fields = "Suggests")
  least <- sub(sprintf(".*\\b%s\\s+\\(>=\\s+([0-9.]+)\\).*", package), "\\1", suggests)
  have <- getNamespaceVersion(package)
  if (package_version(have) < least) {
    fail("source", "Reading this source needs {.pkg {package}} {least} or later, not {have}.")
  }
}
