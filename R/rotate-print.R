#' @rdname summary.loadstone_rotation
#' @export
print.loadstone_rotation <- function(
  x,
  digits = 2L,
  cutoff = NULL,
  sort = TRUE,
  ...,
  max_rows = 100L
) {
  check_no_dots(...)
  sd <- x$pca$column_sd
  scaled <- all(abs(sd - 1) < 1e-8 | sd == 0)
  cutoff <- cutoff %||% if (scaled) 0.3 else 0
  if (!is_number(cutoff)) {
    fail_argument(cutoff, "cutoff", "a number")
  }
  cat(rotation_title(x$method, ncol(x$loadings)), "\n", sep = "")
  cat(if (is_oblique(x)) "Pattern loadings" else "Loadings")
  if (!scaled) {
    cat(" in the variables' units")
  }
  if (cutoff > 0) {
    cat(", blank if under ", cutoff, if (!scaled) " standard deviations of the variable", sep = "")
  }
  cat(":\n\n")
  rows <- variable_order(x, sort)
  blank <- abs(x$loadings[rows, , drop = FALSE]) < cutoff * sd[rows]
  print_loadings(rotation_table(x, sort), digits, max_rows, blank)
  print_components(rotation_importance(x), if (is_oblique(x)) x$phi, digits)
  invisible(x)
}

#' @rdname summary.loadstone_rotation
#' @export
summary.loadstone_rotation <- function(object, ..., sort = TRUE) {
  check_no_dots(...)
  oblique <- is_oblique(check_format(object))
  rows <- variable_order(object, sort)
  result <- list(
    method = object$method,
    table = rotation_table(object, sort),
    structure = if (oblique) rotation_structure(object)[rows, , drop = FALSE],
    phi = if (oblique) object$phi,
    importance = rotation_importance(object)
  )
  structure(result, class = "summary.loadstone_rotation")
}

#' @rdname summary.loadstone_rotation
#' @export
print.summary.loadstone_rotation <- function(x, digits = 2L, ..., max_rows = 100L) {
  check_no_dots(...)
  cat(rotation_title(x$method, ncol(x$importance)), "\n\n", sep = "")
  cat(if (is.null(x$phi)) "Loadings:\n" else "Pattern (each component's own part):\n")
  print_loadings(x$table, digits, max_rows)
  if (!is.null(x$phi)) {
    cat("\nStructure (how each variable varies with each component):\n")
    columns <- as.data.frame(x$structure, row.names = seq_len(nrow(x$structure)))
    print_loadings(cbind(x$table[1L], columns), digits, max_rows)
  }
  print_components(x$importance, x$phi, digits)
  invisible(x)
}

rotation_title <- function(method, k) paste0(count_of(k, "component"), ", rotation: ", method)

rotation_importance <- function(x) {
  check_format(x)
  shares <- x$variance / x$pca$total_variance
  rbind(Variance = x$variance, Share = shares, Cumulative = cumsum(shares))
}

# `table` is as from rotation_table(), and `blank` marks the loadings to hide.
print_loadings <- function(table, digits, max_rows, blank = NULL) {
  shown <- seq_len(min(nrow(table), check_count(max_rows, "max_rows")))
  numbers <- vapply(table, is.numeric, TRUE)
  cells <- legible(as.matrix(table[shown, numbers, drop = FALSE]), digits)
  if (!is.null(blank)) {
    cells[cbind(blank[shown, , drop = FALSE], FALSE)] <- ""
  }
  rownames(cells) <- table[[1L]][shown]
  if (!numbers[2L]) {
    room <- getOption("width") - max(nchar(rownames(cells), "width")) - 2L -
      sum(pmax(nchar(colnames(cells), "width"), max(nchar(cells))) + 1L)
    labels <- table[[2L]][shown]
    labels <- cli::ansi_strtrim(replace(labels, is.na(labels), ""), max(room, 12L))
    rownames(cells) <- paste(format(rownames(cells)), labels)
  }
  print(cells, quote = FALSE, right = TRUE)
  if (nrow(table) > length(shown)) {
    cat("and ", count_of(nrow(table) - length(shown), "more variable"), "\n", sep = "")
  }
}

# Fixed decimals, unless the units are so small or large that those would show nothing.
legible <- function(x, digits) {
  largest <- max(abs(x))
  if (largest >= 0.1 && largest < 1e12) decimals(x, digits) else formatC(x, digits, format = "e")
}

print_components <- function(importance, phi, digits) {
  cells <- decimals(importance, digits + 1L)
  cells[1L, ] <- legible(importance[1L, ], digits + 1L)
  cat("\n")
  print(cells, quote = FALSE, right = TRUE)
  if (!is.null(phi)) {
    cat("\nCorrelations of the components:\n")
    print(round(phi, digits))
  }
}
