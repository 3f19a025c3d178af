# Rewrites what follows from the sources: the bindings, the list of objects in
# src/Makevars, NAMESPACE and the help pages. Needs Rcpp and roxygen2.
invisible(Rcpp::compileAttributes())

objects <- sub("cpp$", "o", sort(list.files("src", "[.]cpp$", recursive = TRUE), method = "radix"))
for (file in Sys.glob("src/Makevars*")) {
  lines <- readLines(file)
  first <- match("OBJECTS = \\", lines)
  if (!is.na(first)) {
    continued <- rep(c(" \\", ""), c(length(objects) - 1L, 1L))
    writeLines(c(lines[seq_len(first)], paste0("  ", objects, continued)), file)
  }
}

roxygen2::roxygenise(load_code = "source")
