#' A mergeable summary of rows
#'
#' Reduces rows to their count, their means and a factor of their centred
#' cross-product. [pca_fit()], [pca_regress()] and [pca_select()] accept the
#' summary, or any of the sources below, in place of the rows, and are as accurate.
#'
#' @details
#' `c()` merges summaries, matching their columns by name, so parts of a table
#' can be summarised on different processes or machines. A summary of `p` columns
#' takes `8 * p^2` bytes; `p` may be at most 23,169.
#'
#' @section Sources:
#' Each but Spark is read once, a chunk at a time. Every chunk must have the
#' columns of the first, in any order; further columns are ignored. If reading fails
#' midway, that is an error, never a summary of part of the rows.
#' * A function that returns the next chunk (a matrix or data frame), or `NULL`
#'   at the end.
#' * An Arrow dataset, table, reader or dplyr query, with the rows that `collect()`
#'   would give. A dataset is read a few row groups at a time. A query, or a
#'   column that comes from the paths, may hold up to four files of the columns
#'   in use. For a query that joins, sorts or aggregates, Arrow decides how much to hold.
#' * A dbplyr table, on a connection or a pool. DuckDB runs the query into a file in
#'   `tempdir()`, and its connection is free for other statements meanwhile.
#' * A DBI result from `DBI::dbSendQuery()`, which stays open for the caller to
#'   clear. DuckDB's driver has by then put every row into R: pass `dplyr::tbl()` instead.
#' * A Spark table from sparklyr, on Spark 3.1 or later but not Spark Connect. It is
#'   summarised on the executors by Spark's own linear algebra, so they need neither
#'   R nor this package. It is read more than once, so cache a costly or random
#'   query. Ill-conditioned data, or more than 1,000 columns, take a shuffle.
#'   `weights` must name a column.
#'
#' @param x Data as for [pca_fit()], or a source.
#' @param formula,data A formula with no response, and the data that hold its variables.
#' @param ... `weights`, `observations` and `variables` and, with a formula, `subset` and
#'   `na.action`: see [pca_input]. For `c()`, summaries.
#' @param columns `NULL`, or the names of the columns to read: the same as `variables`.
#' @param missing A string: `"fail"`, `"omit"` to leave out incomplete rows, or `"mean"`
#'   to fill each gap with the mean of its column in `x`.
#' @return A list of class `"loadstone_moments"`: `n`, `center`, `center_low` (as
#'   in [pca_fit()]), `factor` and `format_version`. With weights, also `weight` and
#'   `weight_squares`, the sums of the weights and of their squares.
#' @seealso [predict.loadstone()] to score a source chunk by chunk.
#' @examples
#' parts <- lapply(split(iris[1:4], iris$Species), pca_moments)
#' pca_fit(Reduce(c, parts), scale. = TRUE)
#'
#' chunks <- split(USArrests, rep(1:5, 10))
#' next_chunk <- function() {
#'   chunk <- if (length(chunks) > 0) chunks[[1]]
#'   chunks <<- chunks[-1]
#'   chunk
#' }
#' pca_moments(next_chunk)
#' @export
pca_moments <- function(x, ...) UseMethod("pca_moments")

#' @rdname pca_moments
#' @export
pca_moments.default <- function(x, ..., columns = NULL, missing = NULL) {
  if (isTRUE(missing %in% c("pairwise", "impute"))) {
    fail(
      "argument",
      "{.code missing = \"{missing}\"} depends on the whole fit, so its summaries could not merge.",
      i = "Use \"omit\" or \"mean\", or give {.fn pca_fit} the rows."
    )
  }
  later <- "a summary is scaled when it is fitted."
  without <- c(center = later, scale. = later, constant = later, clip = later)
  without["correlation"] <- "ranks depend on all the rows, so their summaries could not merge."
  read <- function(..., .data = x) {
    as_input(.data, ..., missing = missing, .uses = list(min_rows = 0L, without = without))
  }
  input_moments(if (is.null(columns)) read(...) else read(..., variables = columns))
}

#' @rdname pca_moments
#' @export
pca_moments.formula <- function(formula, data = NULL, ..., x) {
  pca_moments.default(with_data(formula, data, x), ...)
}

input_moments <- function(input) {
  table <- input$table
  if (isTRUE(table$summarized)) {
    check_known(table)
    return(select_moments(table$summary, table$columns))
  }
  filled <- input$missing == "mean"
  moments <- table_moments(table, filled)
  if (filled) filled_variables(moments, table) else moments
}

#' @rdname pca_moments
#' @export
c.loadstone_moments <- function(...) {
  parts <- list(...)
  total <- NULL
  for (i in seq_along(parts)) {
    if (!is.null(parts[[i]])) total <- merge_moments(total, parts[[i]], paste("summary", i))
  }
  total
}

#' @export
print.loadstone_moments <- function(x, ...) {
  cat(
    "Summary of ",
    count_of(length(x$center), "variable"),
    " in ",
    count_of(x$n, "row"),
    "\n",
    sep = ""
  )
  if (!is.null(names(x$center))) {
    writeLines(strwrap(list_some(names(x$center), 20L), indent = 2L, exdent = 2L))
  }
  invisible(x)
}

# With `filled`, a summary whose gaps hold the means so far; see summarize_filled().
table_moments <- function(table, filled = FALSE) {
  p <- table$p * (1L + filled)
  check_size(p)
  table$missing_advice <- "Choose a treatment with `missing`: omit or mean."
  core <- if (table$n > 0L) {
    checked(core_summarize(table, filled), table)
  } else {
    list(n = 0, center = matrix(0, p, 2L), factor = matrix(0, 0L, p))
  }
  new_moments(core, if (!filled) table$names)
}

# The variables of such a summary, without the columns that mark their gaps.
filled_variables <- function(moments, table) {
  gaps <- seq_len(table$p)
  if (any(moments$center[gaps] == 1)) {
    checked(new_failure("unobserved", which.max(moments$center[gaps])), table)
  }
  moments <- select_moments(moments, -gaps)
  names(moments$center) <- colnames(moments$factor) <- table$names
  moments
}

match_moments <- function(moments, names, count, arg) {
  have <- names(moments$center)
  if (is.null(names) && count == length(moments$center)) {
    return(moments)
  }
  select_moments(moments, match_variables(names, count, have, length(moments$center), arg))
}

merge_moments <- function(total, part, arg, filled = FALSE) {
  check_format(check_class(part, "loadstone_moments", arg, "a summary from pca_moments()"), arg)
  if (is.null(total)) {
    return(part)
  }
  names <- names(total$center)
  part <- match_moments(part, names, length(total$center), arg)
  new_moments(checked(core_merge(total, part, filled)), names %||% names(part$center))
}

new_moments <- function(core, names) {
  moments <- list(
    n = core$n,
    center = stats::setNames(core$center[, 1L], names),
    center_low = core$center[, 2L],
    factor = core_set_dimnames(core$factor, list(NULL, names)),
    format_version = format_version
  )
  sums <- unclass(core)[intersect(c("weight", "weight_squares"), names(core))]
  structure(c(moments, if (any(unlist(sums) != core$n)) sums), class = "loadstone_moments")
}

select_moments <- function(moments, positions) {
  moments$center <- moments$center[positions]
  moments$center_low <- moments$center_low[positions]
  moments$factor <- moments$factor[, positions, drop = FALSE]
  moments
}
