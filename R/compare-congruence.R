#' Tucker's congruence coefficient
#'
#' The congruence of two columns is the cosine of the angle between them:
#' `sum(a * b) / sqrt(sum(a^2) * sum(b^2))`. A zero column scores 0.
#'
#' The best matching of `k` columns takes time of order `k^3` at most. If `a` and
#' `b` have unequal numbers of columns, the smaller set is matched.
#'
#' @param a,b Numeric matrices, data frames or vectors. If both have row names,
#'   the rows of `a` are looked up in `b` by name. A data frame may also be a
#'   typed table of loadings, with a column of labels or of item numbers.
#' @param match `TRUE` to pair the columns one to one so that the mean absolute
#'   congruence is largest; `FALSE` to pair them in order.
#' @param x A result of `tucker_congruence()`.
#' @param digits A whole number of decimals.
#' @param row.names,optional Not used.
#' @param ... For `print()`, passed to [print.data.frame()]. Otherwise empty.
#' @return A list of class `"loadstone_congruence"`, unrounded:
#' * `tucker_value`: the mean absolute congruence of the pairs.
#' * `tucker_vector`: the signed congruence of each column of `a` with its
#'   partner, or `NA` if it has none.
#' * `perm`: the partners, so that `b[, perm]` lines up with `a`.
#' * `matrix`: the congruence of every column of `a` (rows) with every column of `b`.
#'
#' `tidy()` and `as.data.frame()` give a row for each column of `a`: `a`, its
#' partner `b`, and their `congruence`.
#' @seealso [pca_compare()] for whole fits.
#' @examples
#' a <- pca_fit(iris[1:75 * 2, 1:4])$rotation
#' b <- pca_fit(iris[1:75 * 2 - 1, 1:4])$rotation
#' tucker_congruence(a, b[, 4:1])
#' @export
tucker_congruence <- function(a, b, match = TRUE) {
  check_flag(match, "match")
  a <- congruence_side(a, "a")
  b <- congruence_side(b, "b")
  rows <- match_items(a, b, "b", "row")
  if (a$n != b$n || is.unsorted(rows)) {
    b <- select_rows(b, rows)
  }
  pairs <- congruences(a, b)
  if (match) new_congruence(pairs) else new_congruence(pairs, seq_len(b$p)[seq_len(a$p)])
}

congruence_side <- function(x, arg) {
  if (is_typed_loadings(x)) {
    x <- read_loadings(x, arg)
  }
  table <- check_extent(as_table(x, arg), min_rows = 1L)
  table$items <- attr(x, "items")
  table
}

# The congruence of each column of one table with each of another.
congruences <- function(a, b) {
  pairs <- core_congruence(a, b)
  in_b <- is.list(pairs) && pairs$column > a$p
  if (in_b) {
    pairs$column <- pairs$column - a$p
  }
  pairs <- checked(pairs, if (in_b) b else a)
  if (!is.null(a$names) || !is.null(b$names)) {
    dimnames(pairs) <- list(a$names, b$names)
  }
  pairs
}

new_congruence <- function(pairs, perm = as.integer(checked(core_match(pairs)))) {
  paired <- pairs[cbind(seq_len(nrow(pairs)), perm)]
  structure(
    list(
      tucker_value = mean(abs(paired), na.rm = TRUE),
      tucker_vector = paired,
      perm = perm,
      matrix = pairs
    ),
    class = "loadstone_congruence"
  )
}
