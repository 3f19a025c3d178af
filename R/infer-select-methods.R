#' @export
print.loadstone_selection <- function(x, ...) {
  rules <- c(
    sprintf("%g%% of the variance", 100 * x$threshold),
    "Kaiser",
    "Broken stick",
    "Parallel analysis",
    "Velicer's MAP",
    "Gavish-Donoho"
  )
  used <- !is.na(x$k)
  share <- c(0, x$table$cumulative)[x$k + 1L]
  table <- data.frame(k = x$k, variance = sprintf("%.1f%%", 100 * share), row.names = rules)
  cat("Components to keep, of ", nrow(x$table), ":\n\n", sep = "")
  print(table[used, ], ...)
  if (!all(used)) {
    cat("\nNot applicable to this input: ", toString(rules[!used]), "\n", sep = "")
  }
  invisible(x)
}
