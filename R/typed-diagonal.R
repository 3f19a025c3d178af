# What stands on the diagonal of a typed table, which papers often leave out or
# fill with something other than variances.
diagonal_kinds <- c("variances", "reliabilities", "correlations")

# Rows B, C, D under columns A, B, C lack the row of A, and their transpose lacks its
# column. Row numbers that the headers repeat are matched likewise.
restore_first_variable <- function(x) {
  items <- attr(x, "items")
  if (!is.null(items)) {
    attr(x, "items") <- NULL
  }
  if (is.null(colnames(x)) || identical(rownames(x), colnames(x))) {
    return(x)
  }
  numbers <- header_numbers(colnames(x))
  if (!is.null(items) && !is.null(numbers)) {
    sides <- list(items, numbers)
  } else if (!is.null(rownames(x))) {
    sides <- list(replace(name_key(rownames(x)), !nzchar(rownames(x)), NA), name_key(colnames(x)))
  } else {
    return(x)
  }
  used <- list(rowSums(!is.na(x)) > 0 | !is.na(sides[[1L]]), colSums(!is.na(x)) > 0)
  rows <- sides[[1L]][used[[1L]]]
  columns <- sides[[2L]][used[[2L]]]
  filled <- x[used[[1L]], used[[2L]], drop = FALSE]
  by_row <- order(match(columns, rows, nomatch = 0L))
  if (starts_later(columns, rows) && !rows[1L] %in% sides[[2L]]) {
    t(add_first_row(t(filled)))
  } else if (starts_later(rows, columns[by_row]) && is_staircase(filled[, by_row, drop = FALSE])) {
    add_first_row(filled[, by_row, drop = FALSE])
  } else {
    x
  }
}

# Whether each row ends at most one cell past the diagonal, where a one may stand.
is_staircase <- function(x) {
  all(x[col(x) > row(x) + 1L] == 0, x[col(x) == row(x) + 1L] %in% c(0, 1, NA), na.rm = TRUE)
}

starts_later <- function(later, earlier) {
  shared <- length(earlier) - 1L
  shared > 0L &&
    !earlier[1L] %in% later &&
    (length(later) - shared) %in% 0:1 &&
    identical(later[seq_len(shared)], earlier[-1L])
}

# The square table of a lower triangle that lacks its first row, and perhaps its last column.
add_first_row <- function(x) {
  above <- upper.tri(x)
  if (isTRUE(all(x[above] == 0))) {
    x[above] <- NA
  }
  p <- nrow(x) + 1L
  names <- if (!is.null(rownames(x)) && names_variables(rownames(x))) {
    c(sub("^X?[.(]?1([.): ]+(?=.)|[.)]?$)", "", colnames(x)[1L], perl = TRUE), rownames(x))
  } else if (!is.null(colnames(x)) && names_variables(colnames(x))) {
    c(split_numbering(colnames(x))$names, "")[seq_len(p)]
  }
  if (!is.null(names)) {
    names[!nzchar(names)] <- which(!nzchar(names))
  }
  table <- matrix(NA_real_, p, p, dimnames = list(names, names))
  table[-1L, seq_len(ncol(x))] <- x
  diag(table)[is.na(diag(table)) & all(diag(table) == 1, na.rm = TRUE)] <- 1
  table
}

settle_diagonal <- function(x, diagonal, typed) {
  if (is.null(diagonal) && typed) {
    check_plain_diagonal(x)
  } else if (identical(diagonal, "reliabilities")) {
    x <- align_sides(x)
    diag(x) <- 1
  } else if (identical(diagonal, "correlations") && !all(diag(x) == 1, na.rm = TRUE)) {
    if (!is_half(x, upper.tri) && !is_half(x, lower.tri)) {
      fail("value", "{.arg x} must be a triangle if its diagonal holds correlations.")
    }
    x <- if (is_half(x, upper.tri)) add_first_row(x) else t(add_first_row(t(x)))
  }
  x
}

# Whether one side of the diagonal is unused.
is_half <- function(x, side) all(x[side(x)] == 0, na.rm = TRUE)

# Cells of a few decimals, none beyond 1, may be covariances or correlations.
check_plain_diagonal <- function(x) {
  given <- diag(align_sides(x))
  given <- given[!is.na(given)]
  if (all(given == 1) || !all(abs(x) <= 1 & abs(x - round(x, 4L)) < 1e-12, na.rm = TRUE)) {
    return(invisible())
  }
  labelled <- !is.null(rownames(x)) && !is.null(colnames(x))
  confirmed <- labelled && (setequal(name_key(rownames(x)), name_key(colnames(x))))
  triangle <- is_half(x, upper.tri) || is_half(x, lower.tri)
  headless <- triangle && !confirmed && max(abs(given)) >= 0.1
  if (all(given >= 0.5) || headless) {
    fail(
      "value",
      "Does the diagonal of {.arg x} ({list_some(given, 3L)}) hold variances, reliabilities
       or correlations?",
      i = "Say which with {.arg diagonal} in {.fn pca_cov}:",
      "*" = "{.code diagonal = \"variances\"} for a covariance matrix",
      "*" = "{.code diagonal = \"reliabilities\"} for correlations, to put ones in their place",
      "*" = if (triangle) "{.code diagonal = \"correlations\"} for a triangle that omits the ones"
    )
  }
}
