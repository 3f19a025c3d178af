#' Tucker's congruence coefficient
#'
#' The congruence of two columns is the cosine of the angle between them:
#' `sum(a * b) / sqrt(sum(a^2) * sum(b^2))`. A zero column scores 0.
#'
#' The best matching of `k` columns takes time of order `k^3` at most. If `a` and
#' `b` have unequal numbers of columns, the smaller set is matched.
#'
#' @param a,b Numeric matrices, data frames or vectors. If both have row names,
#'   the rows of `a` are looked up in `b` by name.
#' @param match `TRUE` to pair the columns one to one so that the mean absolute
#'   congruence is largest; `FALSE` to pair them in order.
#' @return A list of class `"loadstone_congruence"`, unrounded:
#' * `tucker_value`: the mean absolute congruence of the pairs.
#' * `tucker_vector`: the signed congruence of each column of `a` with its
#'   partner, or `NA` if it has none.
#' * `perm`: the partners, so that `b[, perm]` lines up with `a`.
#' * `matrix`: the congruence of every column of `a` (rows) with every column of `b`.
#' @seealso [pca_compare()] for whole fits.
#' @examples
#' a <- pca_fit(iris[1:75 * 2, 1:4])$rotation
#' b <- pca_fit(iris[1:75 * 2 - 1, 1:4])$rotation
#' tucker_congruence(a, b[, 4:1])
#' @export
tucker_congruence <- function(a, b, match = TRUE) {
  check_flag(match, "match")
  a <- check_extent(as_table(a, "a"), min_rows = 1L)
  b <- check_extent(as_table(b, "b"), min_rows = 1L)
  rows <- match_variables(a$row_names, a$n, b$row_names, b$n, "b", "row")
  if (a$n != b$n || is.unsorted(rows)) {
    b <- select_rows(b, rows)
  }
  pairs <- core_congruence(a, b)
  in_b <- is.list(pairs) && pairs$column > a$p
  if (in_b) {
    pairs$column <- pairs$column - a$p
  }
  pairs <- checked(pairs, if (in_b) b else a)
  if (!is.null(a$names) || !is.null(b$names)) {
    dimnames(pairs) <- list(a$names, b$names)
  }
  perm <- if (match) as.integer(checked(core_match(pairs))) else seq_len(b$p)[seq_len(a$p)]
  paired <- pairs[cbind(seq_len(a$p), perm)]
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

#' @export
print.loadstone_congruence <- function(x, digits = 4L, ...) {
  cat("Mean absolute Tucker congruence: ", decimals(x$tucker_value, digits), "\n\n", sep = "")
  pairs <- pair_labels(x)
  pairs$congruence <- decimals(x$tucker_vector, digits)
  print(pairs, row.names = FALSE, ...)
  invisible(x)
}

pair_labels <- function(congruence) {
  pairs <- congruence$matrix
  data.frame(
    a = rownames(pairs) %||% seq_len(nrow(pairs)),
    b = (colnames(pairs) %||% seq_len(ncol(pairs)))[congruence$perm]
  )
}

decimals <- function(x, digits) formatC(x, digits, format = "f")
