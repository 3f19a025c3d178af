# A complete symmetric matrix of doubles, with one set of names on both sides.
symmetric_matrix <- function(x) {
  table <- check_extent(as_table(x), min_rows = 1L)
  check_size(min(table$n, table$p))
  if (table$n != table$p) {
    fail(
      "value",
      "{.arg x} must be square, not {table$n} x {table$p}.",
      i = "Use {.fn pca_fit} for rows of data."
    )
  }
  check_symmetric(align_sides(table_matrix(table)))
}

# Puts the columns in the order of the rows. read.csv() may have mangled their names.
align_sides <- function(x) {
  names <- rownames(x) %||% colnames(x)
  if (!is.null(colnames(x)) && !identical(names, colnames(x))) {
    positions <- match(make.names(names), make.names(colnames(x)))
    if (!anyNA(positions) && !anyDuplicated(positions)) x <- x[, positions, drop = FALSE]
  }
  dimnames(x) <- list(names, names)
  x
}

fail_cell <- function(x, bad, ...) {
  position <- which(bad, arr.ind = TRUE)[1L, ]
  cell <- list(
    cell = paste0(
      "row ", label(position[1L], rownames(x)), ", column ", label(position[2L], colnames(x))
    ),
    value = x[position[1L], position[2L]],
    mirror = if (nrow(x) == ncol(x)) x[position[2L], position[1L]]
  )
  fail("value", ..., .envir = list2env(cell))
}

check_symmetric <- function(x) {
  if (!all(is.finite(x))) fail_cell(x, !is.finite(x), "{.arg x} has the value {value} in {cell}.")
  if (any(diag(x) < 0)) {
    fail_cell(x, x < 0 & row(x) == col(x), "{.arg x} has the negative variance {value} in {cell}.")
  }
  bound <- tcrossprod(sqrt(diag(x)))
  mirrored <- t(x)
  if (!identical(x, mirrored)) {
    differs <- abs(x - mirrored) > 1e-8 * bound
    if (any(differs)) {
      fail_cell(x, differs, "{.arg x} is not symmetric: {cell} is {value}, but its mirror is {mirror}.")
    }
    x <- (x + mirrored) / 2
  }
  impossible <- abs(x) > bound * (if (is_correlation(x)) 1 + 1e-8 else 1.01)
  if (any(impossible)) {
    fail_cell(
      x, impossible,
      "{.arg x} is not positive semi-definite: {value} in {cell} means a correlation beyond 1."
    )
  }
  x
}
