# A table describes the user's data to the core without copying them:
#   kind            "dense" (`blocks` of `height` rows), "sparse" or "summary", with
#                   the object in the field of that name; see bridge_table.cpp
#   transposed      whether the observations are the stored columns
#   rows, columns   the observations and variables in use, or NULL for all
#   n, p, row_names, names, labels  of what is in use
#   weights, copies NULL, or a number for each row in use
#   arg             the argument's name, for messages
# and, where a storage has use for them:
#   defaults        its own defaults for the arguments of as_input()
#   assay           the assay that it read
#   settle          function(table), to run once the columns are chosen
#   coding          function(table): a matrix that says what each variable in use counts
#   recode          function(table, coding): the table that counts what a fit did
#   summarized      TRUE if its rows are not at hand
new_table <- function(kind, content, shape, dimnames, arg) {
  table <- list(
    kind = kind,
    blocks = NULL,
    height = shape[1L],
    transposed = FALSE,
    n = shape[1L],
    p = shape[2L],
    names = dimnames[[2L]],
    row_names = dimnames[[1L]],
    columns = NULL,
    rows = NULL,
    arg = arg
  )
  table[[if (kind == "dense") "blocks" else kind]] <- content
  table
}

# A table of `x` as it is stored. A kind of storage is one method.
as_storage <- function(x, arg, ...) UseMethod("as_storage")

#' @export
as_storage.default <- function(x, arg, ...) {
  if (!is.atomic(x)) {
    table <- summarized_storage(x, arg)
    if (!is.null(table)) {
      return(table)
    }
  }
  if (!holds_numbers(x) || length(dim(x)) > 2L) {
    fail(
      "type",
      "{.arg {arg}} must be a numeric matrix, a data frame or a sparse matrix, not {describe(x)}.",
      i = if (is.character(x) && is.matrix(x)) "Column {first_text_column(x)} holds text."
    )
  }
  if (is.object(x)) {
    x <- plain_matrix(x, arg)
  }
  if (is.matrix(x)) {
    new_table("dense", list(x), dim(x), dimnames(x), arg)
  } else {
    new_table("dense", list(x), c(length(x), 1L), list(names(x), NULL), arg)
  }
}

# Distances, flat tables and time series know their own shape and names.
plain_matrix <- function(x, arg) {
  if (inherits(x, c("integer64", "haven_labelled"))) plain_numbers(x, arg) else as.matrix(x)
}

first_text_column <- function(x) {
  text <- !is.na(x) & is.na(suppressWarnings(as.numeric(x)))
  label(which.max(colSums(text) > 0), colnames(x))
}

#' @export
as_storage.Matrix <- function(x, arg, ...) {
  # The core checks a dgCMatrix itself, and faster.
  if (!inherits(x, "dgCMatrix")) {
    tryCatch(
      methods::validObject(x),
      error = function(e) fail("type", "{.arg {arg}} is corrupt: {conditionMessage(e)}")
    )
    if (methods::is(x, "sparseMatrix")) {
      x <- methods::as(x, "CsparseMatrix")
    }
    x <- methods::as(methods::as(x, "dMatrix"), "generalMatrix")
  }
  if (inherits(x, "dgCMatrix")) {
    new_table("sparse", x, x@Dim, x@Dimnames, arg)
  } else {
    new_table("dense", list(x@x), x@Dim, x@Dimnames, arg)
  }
}

# A table whose columns are yet to be chosen by use_columns(). What the user did not say,
# a fit's `blueprint` may.
open_table <- function(x, arg, observations = NULL, assay = NULL, blueprint = NULL) {
  # An S4 object that was read from a file has no superclasses until its package is loaded.
  if (isS4(x) && !attr(class(x), "package") %in% c(".GlobalEnv", loadedNamespaces())) {
    check_installed(attr(class(x), "package"), "to use its classes")
  }
  table <- as_storage(x, arg, assay = assay %||% blueprint$assay)
  if (!is.null(assay) && is.null(table$assay)) {
    fail("argument", "{.arg assay} is for containers, and {.arg {arg}} is none.")
  }
  if (is.null(c(observations, table$defaults$observations, blueprint$observations))) {
    return(table)
  }
  observations <- observations %||% table$defaults$observations %||% blueprint$observations
  across <- check_choice(observations, c("rows", "columns"), "observations") == "columns"
  if (across) transpose_table(table) else table
}

transpose_table <- function(table) {
  if (isTRUE(table$summarized)) {
    fail(
      "argument",
      "A source or summary has no {.code observations = \"columns\"}: its rows are added up."
    )
  }
  sides <- c("n", "p", "row_names", "names", "rows", "columns")
  table[sides] <- table[sides[c(2L, 1L, 4L, 3L, 6L, 5L)]]
  table$transposed <- !table$transposed
  table
}

use_columns <- function(table, positions = NULL) {
  if (!is.null(positions)) {
    table <- select_columns(table, positions)
  }
  if (is.null(table$settle)) table else table$settle(table)
}

# All the rows and columns of numbers that are at hand.
as_table <- function(x, arg = "x") {
  use_columns(open_table(check_at_hand(x, arg), arg))
}

select_columns <- function(table, positions) {
  table[c("columns", "names", "labels", "p")] <- list(
    if (is.null(table$columns)) as.integer(positions) else table$columns[positions],
    table$names[positions],
    table$labels[positions],
    length(positions)
  )
  table
}

select_rows <- function(table, positions) {
  table[c("rows", "row_names", "weights", "copies", "n")] <- list(
    if (is.null(table$rows)) as.integer(positions) else table$rows[positions],
    table$row_names[positions],
    table$weights[positions],
    table$copies[positions],
    length(positions)
  )
  table
}

check_extent <- function(table, min_rows = 2L) {
  if (table$p == 0L) {
    fail("value", "{.arg {table$arg}} has no {if (table$transposed) 'variables' else 'columns'}.")
  }
  if (table$n < min_rows) {
    fail(
      "value",
      "{.arg {table$arg}} has {cli::no(table$n)} row{?s}, and needs at least {min_rows}."
    )
  }
  table
}

# A dense copy, centred and scaled if `scaling` is given.
table_matrix <- function(table, scaling = NULL) {
  x <- if (table$n == 0L) matrix(0, 0L, table$p) else checked(core_copy(table, scaling), table)
  core_set_dimnames(x, list(table$row_names, table$names))
}
