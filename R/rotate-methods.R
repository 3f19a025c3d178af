#' Scores, tables and printouts of a rotation
#'
#' @param object,x A result of [pca_rotate()].
#' @param newdata,data As for [predict.loadstone()] and [augment.loadstone()].
#' @param matrix A string: `"loadings"`, `"structure"`, `"scores"`, `"variance"`,
#'   or `"wide"` for the table of `as.data.frame()`.
#' @param top `NULL` or a whole number: for `"loadings"` and `"structure"`, how
#'   many variables to keep for each component, the largest first.
#' @param cutoff A number: loadings are left blank if they are smaller than this
#'   many standard deviations of their variable. By default 0.3 for a scaled fit,
#'   and 0 for any other.
#' @param sort `TRUE` or `FALSE`: whether to group the variables by their largest loading.
#' @param digits,max_rows Whole numbers: how many decimals and variables to print.
#' @param row.names,optional Not used.
#' @param ... For `newdata`, as for [predict.loadstone()]. Otherwise empty.
#' @return `predict()` gives a matrix of scores, and `tidy()` and `augment()` tibbles.
#'
#' `as.data.frame()` gives the table that one would publish: `variable`, its
#' `label` if the data had labels, a column for each component, and `communality`.
#'
#' `summary()` gives a list: that `table`; the `structure`, in the same order, and
#' `phi`, if the rotation is oblique; and `importance`, each component's variance and share.
#' @examples
#' rotated <- pca_rotate(pca_fit(mtcars, scale. = TRUE), 2, "promax")
#' summary(rotated)
#' as.data.frame(rotated)
#' tidy(rotated, top = 3)
#' predict(rotated, mtcars[1:2, ])
#' @name summary.loadstone_rotation
NULL

#' @rdname summary.loadstone_rotation
#' @export
predict.loadstone_rotation <- function(object, newdata = NULL, ...) {
  if (is.null(newdata)) {
    return(scores_at_hand(object, NULL, ...))
  }
  fit <- check_format(object)$pca
  score_rows(fit, newdata, rotation_parts(fit, object$rotmat)$weights, ...)
}

#' @rdname summary.loadstone_rotation
#' @export
tidy.loadstone_rotation <- function(x, matrix = "loadings", ..., top = NULL) {
  check_no_dots(...)
  check_format(x)
  check_choice(matrix, c("loadings", "structure", "scores", "variance", "wide"), "matrix")
  if (!is.null(top) && !matrix %in% c("loadings", "structure")) {
    fail("argument", "{.arg top} is for the loadings and the structure.")
  }
  shares <- unname(x$variance) / x$pca$total_variance
  switch(
    matrix,
    loadings = largest_values(long_table("column", value = x$loadings), top),
    structure = largest_values(long_table("column", value = rotation_structure(x)), top),
    wide = new_tibble(as.list(rotation_table(x, sort = TRUE))),
    scores = long_table("row", value = fit_scores(x)),
    variance = new_tibble(list(
      PC = as.double(seq_along(shares)),
      variance = unname(x$variance),
      percent = shares,
      cumulative = cumsum(shares)
    ))
  )
}

#' @rdname summary.loadstone_rotation
#' @export
augment.loadstone_rotation <- function(x, data = NULL, newdata = NULL, ...) {
  augment_scores(x, predict(x, check_at_hand(newdata), ...), data, newdata)
}

largest_values <- function(table, top) {
  if (is.null(top)) {
    return(table)
  }
  ranked <- order(table$PC, -abs(table$value))
  rows <- ranked[sequence(tabulate(table$PC)) <= check_count(top, "top")]
  new_tibble(lapply(table, `[`, rows))
}

rotation_structure <- function(x) rotation_parts(x$pca, x$rotmat)$structure

#' @rdname summary.loadstone_rotation
#' @export
as.data.frame.loadstone_rotation <- function(
  x,
  row.names = NULL,
  optional = FALSE,
  ...,
  sort = TRUE
) {
  rotation_table(check_format(x), sort)
}

rotation_table <- function(x, sort) {
  rows <- variable_order(x, sort)
  columns <- c(
    list(variable = rotated_variables(x)[rows]),
    if (!is.null(x$pca[["labels"]])) list(label = unname(x$pca$labels[rows])),
    as.data.frame(x$loadings[rows, , drop = FALSE], row.names = seq_along(rows)),
    list(communality = unname(x$communality[rows]))
  )
  data.frame(columns, check.names = FALSE)
}

rotated_variables <- function(x) rownames(x$loadings) %||% as.character(seq_len(nrow(x$loadings)))

variable_order <- function(x, sort) {
  if (check_flag(sort, "sort")) structure_order(x$loadings) else seq_len(nrow(x$loadings))
}

# Groups the variables by their largest loading, and sorts each group by it.
structure_order <- function(loadings) {
  main <- max.col(abs(loadings), ties.method = "first")
  order(main, -abs(loadings[cbind(seq_along(main), main)]))
}
