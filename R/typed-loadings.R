# A typed table of loadings as a matrix. Item numbers stay in the attribute "items".
read_loadings <- function(x, arg) {
  x <- read_cells(x, arg)
  items <- attr(x, "items")
  if (is.null(items) && starts_with_items(x)) {
    items <- unname(x[, 1L])
    x <- x[, -1L, drop = FALSE]
  }
  summaries <- "^(h.?[2\u00b2]|u.?[2\u00b2]|com|(communalit|uniqueness|complexit).*)$"
  columns <- colSums(!is.na(x)) > 0
  columns[grep(summaries, colnames(x), ignore.case = TRUE)] <- FALSE
  rows <- rowSums(!is.na(x[, columns, drop = FALSE])) > 0
  x <- x[rows, columns, drop = FALSE]
  if (length(x) == 0L) {
    fail("value", "{.arg {arg}} is empty.")
  }
  if (!all(is.finite(x))) {
    fail_cell(
      x,
      !is.finite(x),
      paste0("`", arg, "` has no loading in {cell}."),
      i = "A loading that a paper suppressed is not zero; the comparison needs them all."
    )
  }
  structure(x, items = items[rows])
}

# Loadings are not all whole numbers in one column and fractions in the next.
starts_with_items <- function(x) {
  ncol(x) > 1L &&
    nrow(x) > 2L &&
    is_counting(x[, 1L]) &&
    any(x[, -1L] != trunc(x[, -1L]), na.rm = TRUE)
}

# Whether a frame has labels, or item numbers beside cells of the size of correlations.
is_typed_loadings <- function(x) {
  if (!is.data.frame(x) || length(x) < 2L) {
    return(FALSE)
  }
  numeric <- vapply(x, holds_numbers, TRUE)
  if (!all(numeric)) {
    return(any(vapply(x[!numeric], anyDuplicated, 1L) == 0L))
  }
  is_counting(x[[1L]]) &&
    all(abs(unlist(x[-1L], use.names = FALSE)) < 2, na.rm = TRUE) &&
    starts_with_items(as.matrix(x))
}

# Where each row of the loadings `a` is in `b`.
match_loadings <- function(a, b, arg, what) {
  rows_of <- function(x) list(n = nrow(x), row_names = rownames(x), items = attr(x, "items"))
  match_items(rows_of(a), rows_of(b), arg, what)
}

# The same for two tables. Item numbers stand in for names: they are looked up in the
# other side's (2 finds "q2"), and otherwise must give the order.
match_items <- function(a, b, arg, what) {
  names <- list(a[["row_names"]], b[["row_names"]])
  items <- list(a[["items"]], b[["items"]])
  numbered <- lengths(names) == 0L & lengths(items) > 0L
  if (!any(numbered)) {
    return(match_variables(names[[1L]], a$n, names[[2L]], b$n, arg, what))
  }
  numbers <- Map(function(own, names) own %||% numbers_in(names), items, names)
  if (all(numbered) || (all(lengths(numbers) > 0L) && all(numbers[[1L]] %in% numbers[[2L]]))) {
    names <- lapply(numbers, as.character)
    return(match_variables(names[[1L]], a$n, names[[2L]], b$n, arg, what))
  }
  match_variables(NULL, a$n, NULL, b$n, arg, what)
  if (numbered[1L]) order(item_order(a$items)) else item_order(b$items)
}

numbers_in <- function(names) {
  if (length(names) > 0L && all(grepl("^[^0-9]*[0-9]+[^0-9]*$", names))) {
    numbers <- as.double(gsub("[^0-9]", "", names))
    if (!anyDuplicated(numbers)) numbers
  }
}

item_order <- function(items) {
  if (anyNA(items) || (is.unsorted(items) && max(items) != length(items))) {
    fail(
      "names",
      "Cannot match the items numbered {list_some(items)} to the variables.",
      i = "Label the rows with the variables' names."
    )
  }
  order(items)
}
