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

#' @export
plot.loadstone_selection <- function(x, ...) {
  table <- x$table
  limits <- range(0, table$eigenvalue, table$parallel, na.rm = TRUE)
  settings <- list(xlab = "Component", ylab = "Eigenvalue", type = "b", ylim = limits)
  base_plot(table$component, table$eigenvalue, settings, ...)
  if (!anyNA(table$parallel)) {
    graphics::lines(table$component, table$parallel, lty = 2L)
    graphics::legend("topright", "Parallel analysis", lty = 2L, bty = "n")
  }
  invisible(x)
}
