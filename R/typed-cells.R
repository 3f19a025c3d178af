# A table as people type it, as a matrix of doubles. Blank cells become NA, and a
# leading column of labels becomes the row names.
read_cells <- function(x, arg) {
  if (!is.data.frame(x) && !(is.matrix(x) && is.character(x))) {
    table <- check_extent(as_table(x, arg), min_rows = 1L)
    return(table_matrix(table))
  }
  x <- as.data.frame(x)
  labels <- if (.row_names_info(x) > 0L && is.character(attr(x, "row.names"))) row.names(x)
  columns <- lapply(x, function(column) if (holds_numbers(column)) column else tidy_text(column))
  square <- length(columns) == nrow(x) && all(vapply(columns, is.numeric, TRUE)) && !anyNA(x)
  if (!square && length(columns) > 1L && is_numbering(columns[[1L]])) {
    columns <- columns[-1L]
  }
  if (length(columns) > 1L && is_label_column(columns[[1L]])) {
    labels <- columns[[1L]]
    columns <- columns[-1L]
  }
  values <- matrix(
    as.double(unlist(lapply(columns, cell_values), use.names = FALSE)),
    nrow(x),
    length(columns),
    dimnames = list(without_numbering(labels), names(columns))
  )
  unreadable <- is.nan(values) & rep(vapply(columns, is.character, TRUE), each = nrow(x))
  if (any(unreadable)) {
    text <- array(unlist(lapply(columns, as.character)), dim(values), dimnames(values))
    fail_cell(
      text,
      unreadable,
      paste0("Cannot read {.val {value}} in {cell} of `", arg, "`."),
      i = "A cell must be one number, blank or a dash. Remove reliabilities and notes.",
      i = if (ncol(text) == 1L) "The table has one column: was it read with the right separator?"
    )
  }
  values
}

tidy_text <- function(column) {
  text <- trimws(as.character(column), whitespace = "[\\h\\v]")
  replace(text, is.na(text), "")
}

# NA for a blank cell, and NaN for one that cannot be read.
cell_values <- function(column) {
  if (!is.character(column)) {
    return(as.double(unclass(plain_numbers(column, "x"))))
  }
  text <- gsub("[\u2010-\u2015\u2212]", "-", column)
  text <- sub("^([-+])\\h+", "\\1", sub("[*\u2020\u2021\\h]+$", "", text, perl = TRUE), perl = TRUE)
  # In 1,234 the comma could separate thousands or decimals.
  decimal_comma <- !grepl("^[-+]?[1-9][0-9]{0,2},[0-9]{3}$", text)
  text[decimal_comma] <- sub(",", ".", text[decimal_comma], fixed = TRUE)
  values <- rep(NaN, length(text))
  number <- grepl("^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$", text)
  values[number] <- as.double(text[number])
  values[grepl("^(-*|NA)$", text)] <- NA
  values
}

is_label_column <- function(column) {
  values <- cell_values(column)
  is.character(column) && sum(is.nan(values)) > sum(!is.na(values))
}


is_numbering <- function(column) {
  values <- cell_values(column)
  values <- values[!is.na(values) | is.nan(values)]
  length(values) > 2L && identical(values, as.double(seq_along(values)))
}

without_numbering <- function(labels) {
  used <- nzchar(labels)
  pattern <- "^[(]?([0-9]+)([.):]\\s*|\\s+)(\\S.*)$"
  if (any(used) && all(sub(pattern, "\\1", labels[used]) == seq_len(sum(used)))) {
    labels <- sub(pattern, "\\3", labels)
  }
  labels
}
