rule_labels <- c(
  threshold = "%g%% of the variance",
  kaiser = "Kaiser",
  broken_stick = "Broken stick",
  parallel = "Parallel analysis",
  map = "Velicer's MAP",
  gavish_donoho = "Gavish-Donoho"
)

percent <- function(share) sprintf("%.1f%%", 100 * share)

#' @export
print.loadstone_selection <- function(x, ...) {
  rules <- rule_table(x)
  labels <- rule_labels
  labels[["threshold"]] <- sprintf(labels[["threshold"]], 100 * x$threshold)
  used <- !is.na(rules$k)
  table <- data.frame(k = rules$k, variance = percent(rules$cumulative), row.names = labels)
  cat("Components to keep, of ", nrow(x$table), ":\n\n", sep = "")
  print(table[used, ], ...)
  if (!all(used)) {
    reasons <- ifelse(is.na(rules$reason), "", paste0(": ", rules$reason))
    cat("\nNot applicable to this input:\n")
    writeLines(strwrap(paste0(labels, reasons)[!used], indent = 2L, exdent = 4L))
  }
  invisible(x)
}

rule_table <- function(selection) {
  k <- selection$k
  list(
    rule = names(k),
    k = unname(k),
    cumulative = c(0, selection$table$cumulative)[k + 1L],
    reason = unname(c(character(), selection[["reasons"]])[names(k)])
  )
}

#' @rdname pca_select
#' @export
tidy.loadstone_selection <- function(x, ...) {
  check_no_dots(...)
  new_tibble(rule_table(x))
}

#' @rdname pca_select
#' @export
as.data.frame.loadstone_selection <- function(x, row.names = NULL, optional = FALSE, ...) x$table
