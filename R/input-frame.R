# Columns that are not chosen may be of any type, so they are checked only in `settle`.
#' @export
as_storage.data.frame <- function(x, arg, ...) {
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
  table <- new_table("dense", blocks, c(height, sum(widths)), list(row_names, names), arg)
  table$widths <- widths
  table$settle <- settle_frame
  table
}

# The names that as.matrix() gives to the columns of a matrix in a data frame.
block_names <- function(name, block, width) {
  if (width == 1L) name else sprintf("%s.%s", name, colnames(block) %||% seq_len(width))
}

settle_frame <- function(table) {
  if (!table$transposed) {
    if (!is.null(table$columns)) {
      owner <- rep.int(seq_along(table$widths), table$widths)
      used <- seq_along(table$widths) %in% owner[table$columns]
      table$blocks <- table$blocks[used]
      table$columns <- cumsum(used[owner])[table$columns]
      table$widths <- table$widths[used]
    }
    table$labels <- variable_labels(table)
  }
  table$blocks <- numeric_blocks(table$blocks, table$arg)
  if (is_mostly_sparse(table)) {
    table$sparse <- sparse_columns(table$blocks, table$height)
    table[c("kind", "blocks")] <- list("sparse", NULL)
  }
  table[c("widths", "settle")] <- NULL
  table
}

# What SPSS and Stata call variable labels. NA for a column that has none.
variable_labels <- function(table) {
  labels <- lapply(table$blocks, attr, "label", exact = TRUE)
  if (any(lengths(labels) > 0L)) {
    labels <- vapply(labels, function(x) if (rlang::is_string(x)) x else NA_character_, "")
    labels <- rep.int(unname(labels), table$widths)
    labels[table$columns %||% TRUE]
  }
}

# Sparse columns can only have come from sparsevctrs, which is then loaded.
is_mostly_sparse <- function(table) {
  isNamespaceLoaded("sparsevctrs") &&
    all(table$widths == 1L) &&
    2 * sum(vapply(table$blocks, has_zero_default, TRUE)) > length(table$blocks)
}

has_zero_default <- function(column) {
  sparsevctrs::is_sparse_vector(column) && isTRUE(sparsevctrs::sparse_default(column) == 0)
}

sparse_columns <- function(blocks, height) {
  sparse <- vapply(blocks, has_zero_default, TRUE)
  rows <- values <- vector("list", length(blocks))
  rows[sparse] <- lapply(blocks[sparse], sparsevctrs::sparse_positions)
  values[sparse] <- lapply(blocks[sparse], sparsevctrs::sparse_values)
  rows[!sparse] <- list(seq_len(height))
  values[!sparse] <- blocks[!sparse]
  Matrix::sparseMatrix(
    i = unlist(rows),
    p = c(0L, cumsum(lengths(rows))),
    x = as.double(unlist(values, use.names = FALSE)),
    dims = c(height, length(blocks))
  )
}

numeric_blocks <- function(blocks, arg) {
  for (j in which(!core_plain_numbers(blocks))) {
    if (!holds_numbers(blocks[[j]])) {
      bad <- which(!vapply(blocks, holds_numbers, TRUE))
      classes <- vapply(blocks[bad], function(column) class(column)[1L], "")
      fail_columns(paste0(label(bad, names(blocks)), " <", classes, ">"), arg, blocks)
    }
    blocks[[j]] <- plain_numbers(blocks[[j]], names(blocks)[j])
  }
  blocks
}

fail_columns <- function(labels, arg, blocks = NULL) {
  fail(
    "type",
    "Every column of {.arg {arg}} must be numeric or logical.",
    x = "Not numeric: {list_some(labels)}.",
    i = separator_hint(blocks) %||% "Leave such columns out, or convert them.",
    i = if (arg %in% c("x", "data")) category_hint(blocks)
  )
}

# A file that was read with the wrong separator has its rows in one column of text.
separator_hint <- function(columns) {
  if (length(columns) != 1L || !(is.character(columns[[1L]]) || is.factor(columns[[1L]]))) {
    return(NULL)
  }
  text <- as.character(utils::head(columns[[1L]], 20L))
  found <- Filter(function(mark) all(grepl(mark, text, fixed = TRUE)), c(";", "\t", "|", ",", " "))
  if (length(found) > 0L) {
    paste0(
      "The data have one column, with ",
      quoted(found[1L]),
      " in each row: read the file with that separator."
    )
  }
}

holds_numbers <- function(x) {
  is.atomic(x) && (is.numeric(x) || is.logical(x) || inherits(x, "hardhat_case_weights"))
}

# The numbers that a classed vector stands for. Anything else stays as it is.
plain_numbers <- function(x, name) {
  if (inherits(x, "integer64")) {
    check_installed("bit64", "to read integer64 columns")
    if (any(abs(x) > bit64::as.integer64(2^53), na.rm = TRUE)) {
      fail("value", "{quoted(name)} holds integers above 2^53, which a double cannot represent.")
    }
    return(structure(suppressWarnings(as.double(x)), dim = dim(x), dimnames = dimnames(x)))
  }
  if (inherits(x, c("haven_labelled", "hardhat_case_weights"))) {
    values <- as.vector(unclass(x))
    range <- attr(x, "na_range")
    values[values %in% attr(x, "na_values")] <- NA
    values[which(values >= range[1L] & values <= range[2L])] <- NA
    return(values)
  }
  x
}

plain_columns <- function(columns) {
  for (j in which(!core_plain_numbers(columns))) {
    columns[[j]] <- plain_numbers(columns[[j]], names(columns)[j])
  }
  columns
}
