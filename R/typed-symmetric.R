# A complete symmetric matrix of doubles, with one set of names on both sides.
# `diagonal` is NULL or one of `diagonal_kinds`.
symmetric_matrix <- function(x, diagonal = NULL) {
  check_size(min(NROW(x), NCOL(x)))
  cells <- read_cells(x, "x", skip_brackets = identical(diagonal, "reliabilities"))
  table <- square_table(restore_first_variable(cells))
  table <- settle_diagonal(table, diagonal, is_text_table(x) || anyNA(table))
  x <- align_sides(table)
  if (anyNA(x) || is_triangle(x)) {
    x <- complete_triangle(x)
  }
  check_symmetric(x)
}

# Drops the empty rows and columns that only lay a table out, and restores the
# one that a triangle without its diagonal leaves empty.
square_table <- function(x) {
  if (nrow(x) == ncol(x) && nrow(x) > 0L && !anyNA(diag(x))) {
    return(x)
  }
  if (all(is.na(x))) {
    fail("value", "{.arg x} is empty.")
  }
  filled <- !is.na(x)
  labelled <- if (is.null(rownames(x))) logical(nrow(x)) else nzchar(rownames(x))
  rows <- rowSums(filled) > 0 | labelled
  columns <- colSums(filled) > 0
  headers <- colnames(x)[!columns]
  x <- x[rows, columns, drop = FALSE]
  lower <- if (length(x) > 1L) all(is.na(x[upper.tri(x)])) else columns[1L]
  # Without labels, the empty row went with the empty column.
  if (!any(labelled) && is_framed(rows, columns, lower) && lacks_diagonal(x)) {
    x <- if (lower) rbind(NA, x) else rbind(x, NA)
  }
  x <- restore_empty_column(x, lower, headers)
  if (nrow(x) != ncol(x)) {
    fail_not_square(x)
  }
  x
}

# Whether the row and the column that a triangle without its diagonal leaves empty were so.
is_framed <- function(rows, columns, lower) {
  if (lower) !rows[1L] && !columns[length(columns)] else !rows[length(rows)] && !columns[1L]
}

restore_empty_column <- function(x, lower, headers) {
  if (nrow(x) != ncol(x) + 1L || !all(is.na(x[if (lower) 1L else nrow(x), ]))) {
    return(x)
  }
  header <- if (length(headers) > 0L) headers[if (lower) 1L else length(headers)] else ""
  empty <- matrix(NA, nrow(x), 1L, dimnames = list(NULL, if (!is.null(colnames(x))) header))
  if (lower) cbind(x, empty) else cbind(empty, x)
}

# Whether the diagonal holds correlations between neighbours instead of ones.
lacks_diagonal <- function(x) {
  triangle <- all(is.na(x[upper.tri(x)])) || all(is.na(x[lower.tri(x)]))
  nrow(x) == ncol(x) && triangle && !isTRUE(all(diag(x) == 1))
}

fail_not_square <- function(x) {
  moments <- grep("^(m|mean|sd|n|alpha)$", colnames(x), ignore.case = TRUE, value = TRUE)
  fail(
    "value",
    "{.arg x} must be square, not {nrow(x)} x {ncol(x)}.",
    i = if (length(moments) > 0L) {
      "Leave out {quoted(moments)}; pass means as {.arg center} and deviations as {.arg sd}."
    } else {
      "Leave out headings and notes, or use {.fn pca_fit} for rows of data."
    }
  )
}

is_triangle <- function(x) {
  nrow(x) > 1L &&
    x[2L, 1L] * x[1L, 2L] == 0 &&
    (all(x[upper.tri(x)] == 0) || all(x[lower.tri(x)] == 0))
}

complete_triangle <- function(x) {
  unused <- function(side) {
    all(is.na(x[side]) | x[side] == 0) && (!anyNA(x[side]) || all(is.na(x[side])))
  }
  # Zeros beside a blank triangle are correlations.
  blank <- c(all(is.na(x[upper.tri(x)])), all(is.na(x[lower.tri(x)])))
  if (!any(blank)) {
    blank <- c(unused(upper.tri(x)), unused(lower.tri(x)))
  }
  if (any(blank)) {
    x[if (blank[1L]) upper.tri(x) else lower.tri(x)] <- NA
  }
  gaps <- is.na(x)
  x[gaps] <- t(x)[gaps]
  if (all(diag(x) == 1, na.rm = TRUE)) {
    diag(x) <- 1
  }
  if (anyNA(x)) {
    fail_cell(x, is.na(x), "{.arg x} has no value in {cell}.")
  }
  x
}

# Puts the columns in the order of the rows. read.csv() may have mangled their names.
align_sides <- function(x) {
  numbered <- sub("^X?[.(]?([0-9]+)[.)]?$", "\\1", colnames(x)) == seq_len(ncol(x))
  if (isTRUE(all(numbered | colnames(x) == ""))) {
    colnames(x) <- NULL
  }
  names <- rownames(x) %||% colnames(x)
  if (!is.null(colnames(x)) && !identical(names, colnames(x))) {
    positions <- match(name_key(names), name_key(colnames(x)))
    if (!anyNA(positions) && !anyDuplicated(positions)) x <- x[, positions, drop = FALSE]
  }
  dimnames(x) <- list(names, names)
  x
}

fail_cell <- function(x, bad, ...) {
  position <- which(bad, arr.ind = TRUE)[1L, ]
  cell <- list(
    cell = paste0(
      "row ",
      label(position[1L], rownames(x)),
      ", column ",
      label(position[2L], colnames(x))
    ),
    value = x[position[1L], position[2L]],
    mirror = if (nrow(x) == ncol(x)) x[position[2L], position[1L]]
  )
  fail("value", ..., .envir = list2env(cell))
}

check_symmetric <- function(x) {
  if (!all(is.finite(x))) {
    fail_cell(x, !is.finite(x), "{.arg x} has the value {value} in {cell}.")
  }
  if (any(diag(x) < 0)) {
    fail_cell(x, x < 0 & row(x) == col(x), "{.arg x} has the negative variance {value} in {cell}.")
  }
  found <- checked(core_symmetry(as_table(x), slack = if (is_correlation(x)) 1e-8 else 0.01))
  fail_found <- function(message) {
    fail_cell(x, row(x) == found$row & col(x) == found$column, message)
  }
  switch(
    found$verdict,
    exact = x,
    rounded = (x + t(x)) / 2,
    asymmetric = fail_found(
      "{.arg x} is not symmetric: {cell} is {value}, but its mirror is {mirror}."
    ),
    impossible = fail_found(
      "{.arg x} is not positive semi-definite: {value} in {cell} means a correlation beyond 1."
    )
  )
}
