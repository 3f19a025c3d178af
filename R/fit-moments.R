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
#' Each is read once, a chunk at a time. Every chunk must have the columns of the
#' first, in any order; further columns are ignored. If reading fails midway,
#' that is an error, never a summary of part of the rows.
#' * A function that returns the next chunk (a matrix or data frame), or `NULL`
#'   at the end.
#' * An Arrow dataset, table, reader or dplyr query. Parquet is read a row group
#'   at a time, and other formats at most a file ahead. For a query that joins,
#'   sorts or aggregates, Arrow decides how much to hold.
#' * A DBI result from `DBI::dbSendQuery()`, which stays open for the caller to
#'   clear, or a dbplyr table.
#' * A Spark table from sparklyr. It is summarised on the executors by Spark's
#'   own linear algebra, so they need neither R nor this package. Ill-conditioned
#'   data take a second pass, in which a partition must fit in memory.
#'
#' @param x A matrix, data frame or sparse matrix, or a source.
#' @param ... For `c()`, summaries. Otherwise empty.
#' @param columns `NULL` for all columns, or a character vector of those to read.
#' @param missing A string: `"fail"`, or `"omit"` to leave out incomplete rows.
#' @return A list of class `"loadstone_moments"`: `n`, `center`, `center_low` (as
#'   in [pca_fit()]), `factor` and `format_version`.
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
pca_moments <- function(x, ..., columns = NULL, missing = c("fail", "omit")) {
  check_no_dots(...)
  missing <- check_choice(missing, c("fail", "omit"), "missing")
  if (!is.null(columns) && (!is.character(columns) || length(columns) == 0L || anyNA(columns))) {
    fail_argument(columns, "columns", "the names of columns")
  }
  if (inherits(x, "loadstone_moments")) {
    match_moments(check_moments(x), columns, length(columns %||% x$center), "x")
  } else if (is_covariance_list(x)) {
    pca_moments(covariance_moments(x), columns = columns)
  } else if (inherits(x, "tbl_spark")) {
    spark_moments(x, columns, missing)
  } else if (is_source(x)) {
    source_moments(x, columns, missing)
  } else {
    table_moments(as_table(x, like = column_template(columns)), missing)
  }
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

# Whether `x` stands for rows that are not at hand.
is_summarized <- function(x) {
  !is.atomic(x) && (inherits(x, "loadstone_moments") || is_covariance_list(x) || is_source(x))
}

column_template <- function(names, count = length(names)) {
  if (count > 0L) matrix(0, count, 0L, dimnames = list(names, NULL))
}

table_moments <- function(table, missing) {
  check_size(check_extent(table, min_rows = 0L)$p)
  table$missing_advice <- "Use `missing = \"omit\"` to leave out incomplete rows."
  if (table$n > 0L) {
    core <- core_summarize(table)
    if (missing == "fail" || !identical(core$kind, "missing")) {
      return(new_moments(checked(core, table), table$names))
    }
    return(table_moments(usable_rows(table, "omit", min_rows = 0L), "fail"))
  }
  new_moments(
    list(n = 0, center = matrix(0, table$p, 2L), factor = matrix(0, 0L, table$p)),
    table$names
  )
}

check_moments <- function(x, arg = "x") {
  check_class(x, "loadstone_moments", arg, "a summary from pca_moments()")
  if (!identical(x$format_version, 1L)) {
    fail(
      "type",
      "{.arg {arg}} has a format that this version of loadstone cannot read.",
      i = "Update it."
    )
  }
  x
}

match_moments <- function(moments, names, count, arg) {
  have <- names(moments$center)
  if (is.null(names) && count == length(moments$center)) {
    return(moments)
  }
  select_moments(moments, match_variables(names, count, have, length(moments$center), arg))
}

merge_moments <- function(total, part, arg) {
  part <- check_moments(part, arg)
  if (is.null(total)) {
    return(part)
  }
  names <- names(total$center)
  part <- match_moments(part, names, length(total$center), arg)
  new_moments(checked(core_merge(total, part)), names %||% names(part$center))
}

new_moments <- function(core, names) {
  structure(
    list(
      n = core$n,
      center = stats::setNames(core$center[, 1L], names),
      center_low = core$center[, 2L],
      factor = core_set_dimnames(core$factor, list(NULL, names)),
      format_version = 1L
    ),
    class = "loadstone_moments"
  )
}

# The summary of the rows behind a published matrix.
covariance_moments <- function(x) {
  covariance <- as_covariance(x)
  lacking <- c(
    n.obs = is.na(covariance$n),
    center = anyNA(covariance$center),
    sd = anyNA(covariance$sd)
  )
  if (any(lacking)) {
    fail("value", "A covariance list needs {.field {names(which(lacking))}} to stand in for rows.")
  }
  fit_covariance(covariance, scale = FALSE, rank = 1L)
  factor <- checked(core_covariance_factor(covariance$cov)) * sqrt(covariance$n - 1)
  center <- cbind(unname(covariance$center), 0)
  new_moments(list(n = covariance$n, center = center, factor = factor), rownames(covariance$cov))
}

# What checks and messages need to know of a summary.
moments_table <- function(moments, arg = "x") {
  list(n = moments$n, p = length(moments$center), names = names(moments$center), arg = arg)
}

select_moments <- function(moments, positions) {
  moments$center <- moments$center[positions]
  moments$center_low <- moments$center_low[positions]
  moments$factor <- moments$factor[, positions, drop = FALSE]
  moments
}

fit_moments <- function(moments, center, scale, rank = NULL, tol = -1, method = "auto") {
  table <- check_extent(moments_table(moments), min_rows = if (isTRUE(center)) 2L else 1L)
  request <- scaling_request(center, scale, table)
  rank <- check_rank(rank, min(table$n, table$p))
  new_fit(checked(core_fit_summary(moments, request, method, rank, tol), table), table, request)
}
