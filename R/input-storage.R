# A table describes the user's data to the core without copying them:
#   blocks, height  vectors and matrices that hold the columns, and their rows; or
#   sparse          a dgCMatrix
#   columns, rows   the positions in use, or NULL for all
#   fill            values for the missing cells, or NULL
#   n, p, names, row_names  of what is in use
#   arg             the argument's name, for messages
# `like` is a matrix with a row for each wanted variable, such as a rotation.
as_table <- function(x, arg = "x", like = NULL) {
  if (is.data.frame(x)) {
    return(frame_table(x, arg, like))
  }
  table <- if (inherits(x, "loadstone_table")) {
    unclass(x)
  } else if (isS4(x)) {
    matrix_package_table(x, arg)
  } else {
    base_table(x, arg)
  }
  if (is.null(like)) table else select_columns(table, wanted_columns(table, like))
}

# Lets a table pass through as_table() again.
mark_table <- function(table) structure(table, class = "loadstone_table")

new_table <- function(blocks, shape, dimnames, arg, sparse = NULL) {
  list(
    blocks = blocks,
    sparse = sparse,
    height = shape[1L],
    n = shape[1L],
    p = shape[2L],
    names = dimnames[[2L]],
    row_names = dimnames[[1L]],
    columns = NULL,
    rows = NULL,
    arg = arg
  )
}

base_table <- function(x, arg) {
  if (!holds_numbers(x) || length(dim(x)) > 2L) {
    fail(
      "type",
      "{.arg {arg}} must be a numeric matrix, a data frame or a sparse matrix, not {describe(x)}.",
      i = if (is.character(x) && is.matrix(x)) "Column {first_text_column(x)} holds text."
    )
  }
  block <- list(if (is.object(x)) plain_numbers(x, arg) else x)
  if (is.matrix(x)) {
    new_table(block, dim(x), dimnames(x), arg)
  } else {
    new_table(block, c(length(x), 1L), list(names(x), NULL), arg)
  }
}

first_text_column <- function(x) {
  text <- !is.na(x) & is.na(suppressWarnings(as.numeric(x)))
  label(which.max(colSums(text) > 0), colnames(x))
}

matrix_package_table <- function(x, arg) {
  if (identical(attr(class(x), "package"), "Matrix")) {
    check_installed("Matrix", "to use its classes")
  }
  if (!methods::is(x, "Matrix")) {
    return(base_table(x, arg))
  }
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
    new_table(NULL, x@Dim, x@Dimnames, arg, sparse = x)
  } else {
    new_table(list(x@x), x@Dim, x@Dimnames, arg)
  }
}

frame_table <- function(x, arg, like) {
  blocks <- unclass(x)
  height <- .row_names_info(x, 2L)
  widths <- rep.int(1L, length(blocks))
  names <- names(x)
  nested <- which(lengths(blocks, use.names = FALSE) != height)
  if (length(nested) > 0L) {
    widths[nested] <- vapply(blocks[nested], NCOL, 1L)
    names <- unlist(Map(block_names, names, blocks, widths), use.names = FALSE)
  }
  row_names <- if (.row_names_info(x) > 0L) row.names(x)
  table <- new_table(blocks, c(height, sum(widths)), list(row_names, names), arg)
  if (!is.null(like)) {
    wanted <- wanted_columns(table, like)
    owner <- rep.int(seq_along(widths), widths)
    used <- seq_along(widths) %in% owner[wanted]
    table$blocks <- blocks[used]
    table$names <- names[used[owner]]
    table <- select_columns(table, cumsum(used[owner])[wanted])
  }
  table$blocks <- numeric_blocks(table$blocks, arg)
  table
}

# The names that as.matrix() gives to the columns of a matrix in a data frame.
block_names <- function(name, block, width) {
  if (width == 1L) name else sprintf("%s.%s", name, colnames(block) %||% seq_len(width))
}

numeric_blocks <- function(blocks, arg) {
  for (j in which(!core_plain_numbers(blocks))) {
    if (!holds_numbers(blocks[[j]])) {
      bad <- which(!vapply(blocks, holds_numbers, TRUE))
      classes <- vapply(blocks[bad], function(column) class(column)[1L], "")
      fail_columns(paste0(label(bad, names(blocks)), " <", classes, ">"), arg)
    }
    blocks[[j]] <- plain_numbers(blocks[[j]], names(blocks)[j])
  }
  blocks
}

fail_columns <- function(labels, arg) {
  fail(
    "type",
    "Every column of {.arg {arg}} must be numeric or logical.",
    x = "Not numeric: {list_some(labels)}.",
    i = "Leave such columns out, or convert them."
  )
}

holds_numbers <- function(x) (is.numeric(x) || is.logical(x)) && is.atomic(x)

# The numbers that a classed vector stands for.
plain_numbers <- function(x, name) {
  if (inherits(x, "integer64")) {
    check_installed("bit64", "to read integer64 columns")
    if (any(abs(x) > bit64::as.integer64(2^53), na.rm = TRUE)) {
      fail("value", "{.val {name}} holds integers above 2^53, which a double cannot represent.")
    }
    return(structure(suppressWarnings(as.double(x)), dim = dim(x)))
  }
  if (inherits(x, "haven_labelled_spss")) {
    values <- as.double(unclass(x))
    range <- attr(x, "na_range") %||% c(Inf, -Inf)
    values[values %in% attr(x, "na_values") | (values >= range[1L] & values <= range[2L])] <- NA
    return(values)
  }
  x
}

wanted_columns <- function(table, like) {
  match_variables(rownames(like), nrow(like), table$names, table$p, table$arg)
}

select_columns <- function(table, positions) {
  table[c("columns", "names", "p")] <- list(
    if (is.null(table$columns)) positions else table$columns[positions],
    table$names[positions],
    length(positions)
  )
  table
}

select_rows <- function(table, positions) {
  if (is.null(table$sparse)) {
    table$rows <- if (is.null(table$rows)) positions else table$rows[positions]
  } else {
    table$sparse <- table$sparse[positions, , drop = FALSE]
  }
  table["row_names"] <- list(table$row_names[positions])
  table$n <- length(positions)
  table
}

check_extent <- function(table, min_rows = 2L) {
  if (table$p == 0L) {
    fail("value", "{.arg {table$arg}} has no columns.")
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
  x <- checked(core_copy(table, scaling), table)
  dimnames(x) <- list(table$row_names, table$names)
  x
}
