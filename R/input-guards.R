# Refuses what is rarely meant as rows of data, unless it is wrapped in I().
check_meant_as_rows <- function(table, x) {
  if (min(table$n, table$p) < 2L || !table$kind %in% c("dense", "sparse") || inherits(x, "AsIs")) {
    return(invisible())
  }
  if (table$n == table$p && resembles_covariance(table)) {
    fail(
      "value",
      "{.arg {table$arg}} is a covariance or correlation matrix, not rows of data.",
      i = "{.fn pca_cov} finds the components of such a matrix.",
      i = "To take its rows as data all the same, pass {.code I({table$arg})}."
    )
  }
  last <- table$row_names[max(table$n - 2L, 1L):table$n]
  labelled <- !is.null(last) && any(grepl("total|^sum", last, ignore.case = TRUE, useBytes = TRUE))
  row <- checked(core_find_total(table, labelled), table)
  if (row > 0L) {
    fail(
      "value",
      "The last row of {.arg {table$arg}}, {row_label(table, row)}, is the sum of those above.",
      i = "Leave it out or, if it is an observation, pass {.code I({table$arg})}."
    )
  }
}

# For a square table.
resembles_covariance <- function(table) {
  table$kind == "dense" && (isTRUE(core_resembles_covariance(table)) || is_half_typed(table))
}

# Whether it is one triangle of a correlation matrix, beside blanks or zeros.
is_half_typed <- function(table) {
  if (!isTRUE(table_matrix(select_rows(select_columns(table, 1L), 1L)) == 1)) {
    return(FALSE)
  }
  x <- table_matrix(table)
  is_empty <- function(cells) all(is.na(cells) | cells == 0)
  isTRUE(all(diag(x) == 1)) &&
    all(abs(x) <= 1, na.rm = TRUE) &&
    !all(x %in% c(0, 1, NA)) &&
    xor(is_empty(x[upper.tri(x)]), is_empty(x[lower.tri(x)]))
}

# Rows that pair up by position only may have been sorted since the fit. If they hold its
# variables, a few scores show that. Other values under the same names show nothing.
check_row_order <- function(result, data, rows, arg) {
  fit <- result[["pca"]] %||% result
  needed <- attr(fit$blueprint$terms, "columns") %||% rownames(fit$rotation)
  used <- which(!is.na(rows))
  if (is.null(needed) || !all(needed %in% colnames(data)) || length(used) < 2L) {
    return(rows)
  }
  probes <- unique(used[round(seq(1, length(used), length.out = 12L))])
  first <- function(...) cbind(predict(result, ...))[, 1L]
  theirs <- tryCatch(
    first(data[probes, needed, drop = FALSE], missing = "omit", observations = "rows"),
    error = function(error) NA
  )
  ours <- first()
  slack <- 1e-9 * max(abs(ours), 0, na.rm = TRUE)
  is_fitted <- function(score) is.na(score) || any(abs(ours - score) <= slack, na.rm = TRUE)
  if (any(abs(theirs - ours[rows[probes]]) > slack, na.rm = TRUE)) {
    if (all(vapply(theirs, is_fitted, TRUE))) {
      fail(
        "value",
        "{.arg {arg}} holds the fitted rows in another order, and no names tell which is which.",
        i = "Give both the same row names, or pass these rows as {.arg newdata}."
      )
    }
  }
  rows
}
