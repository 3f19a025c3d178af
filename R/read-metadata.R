# Metadata are columns that describe a fit's rows and took no part in it.

# For each row of the scores, its row in `data`, or NA.
rows_in <- function(fit, data, arg) {
  match(seq_len(nrow(fit_scores(fit))), align_rows(fit, data, arg))
}

# A data frame, matrix or vector as a data frame. `name` is for a vector's one column.
as_metadata <- function(data, arg, name = arg) {
  if (is.data.frame(data)) {
    return(data)
  }
  if (is.null(dim(data)) && (is.atomic(data) || inherits(data, "POSIXlt")) && !is.null(data)) {
    return(new_tibble(stats::setNames(list(data), name)))
  }
  if (!is.matrix(data) && !inherits(data, "DataFrame")) {
    fail_argument(data, arg, "a data frame, a matrix or a vector")
  }
  as.data.frame(data, optional = !is.matrix(data))
}

# Rows of a data frame of any class, as a plain one whose columns are as plain_column() gives.
metadata_rows <- function(data, rows = seq_len(nrow(data))) {
  columns <- Filter(function(column) is.null(dim(column)), as.list(data))
  list2DF(Map(function(column, name) plain_column(column, name)[rows], columns, names(columns)))
}

# A labelled SPSS or Stata column is a factor if all its values have labels, and else numbers.
plain_column <- function(column, name) {
  if (inherits(column, "POSIXlt")) {
    return(as.POSIXct(column))
  }
  if (!inherits(column, "haven_labelled")) {
    return(plain_numbers(column, name))
  }
  labels <- attr(column, "labels", exact = TRUE)
  values <- as.vector(unclass(if (is.character(column)) column else plain_numbers(column, name)))
  values[values %in% attr(column, "na_values")] <- NA
  if (!all(values %in% c(labels, NA))) {
    return(values)
  }
  droplevels(factor(values, labels, names(labels)))
}

is_categorical <- function(column) is.factor(column) || is.character(column) || is.logical(column)
