arrow_classes <- c("Dataset", "arrow_dplyr_query", "ArrowTabular", "RecordBatchReader")

is_source <- function(x) {
  is.function(x) || (is.object(x) && inherits(x, c(arrow_classes, "DBIResult", "tbl_lazy")))
}

# A source as a list of
#   names        of its columns, if they are known before reading
#   open(names)  starts reading those columns (all for NULL), and returns
#                `read()`, which gives the next chunk or NULL, and `close()`
as_source <- function(x) UseMethod("as_source")

#' @export
as_source.function <- function(x) list(open = function(names) list(read = x, close = invisible))

# Opens a source and numbers its chunks: `read()` gives `rows` and their `label`.
chunk_reader <- function(source, names) {
  if (!is.null(names) && !is.null(source$names)) {
    match_variables(names, length(names), source$names, length(source$names), "x")
  }
  reader <- source$open(names)
  count <- 0L
  read <- function() {
    count <<- count + 1L
    rows <- withCallingHandlers(reader$read(), error = function(error) {
      fail("source", "Reading chunk {count} failed: {conditionMessage(error)}")
    })
    if (!is.null(rows)) list(rows = rows, label = paste("chunk", count))
  }
  list(read = read, release = reader$release %||% invisible, close = reader$close)
}

# `columns` may be a function that picks them from all the names.
source_moments <- function(x, columns, missing) {
  source <- as_source(x)
  if (is.function(columns) && !is.null(source$names)) {
    columns <- columns(source$names)
  }
  reader <- chunk_reader(source, if (is.character(columns)) columns)
  on.exit(reader$close())
  shown <- rlang::is_interactive()
  if (shown) {
    cli::cli_progress_bar(format = "{cli::pb_spin} Read {cli::pb_current} rows [{cli::pb_elapsed}]")
  }
  # Like a binary counter, this merges summaries of equally many chunks, so that
  # rounding grows with the logarithm of their number.
  pending <- list()
  template <- if (is.character(columns)) column_template(columns)
  # A chunk lives only in this function, so that it is garbage before the next is read.
  add_chunk <- function(chunk) {
    if (NROW(chunk$rows) > 0L) {
      if (is.null(template) && is.function(columns)) {
        template <<- column_template(columns(colnames(chunk$rows)))
      }
      table <- as_table(check_chunk(chunk), chunk$label, like = template)
      template <<- template %||% column_template(table$names, table$p)
      pending <<- carry(pending, table_moments(table, missing))
    }
    if (!is.null(chunk)) NROW(chunk$rows)
  }
  while (!is.null(count <- add_chunk(reader$read()))) {
    reader$release()
    if (shown) cli::cli_progress_update(inc = count)
  }
  do.call(c.loadstone_moments, pending) %||%
    fail("value", "The source gave no rows.", i = "A source can be read only once.")
}

# A vector would be one column, but is more likely a row that lost its dimensions.
check_chunk <- function(chunk) {
  if (length(dim(chunk$rows)) != 2L) {
    fail_argument(chunk$rows, chunk$label, "a matrix or data frame")
  }
  chunk$rows
}

carry <- function(pending, moments) {
  level <- 1L
  while (level <= length(pending) && !is.null(pending[[level]])) {
    moments <- merge_moments(pending[[level]], moments, "x")
    pending[level] <- list(NULL)
    level <- level + 1L
  }
  pending[[level]] <- moments
  pending
}

score_source <- function(fit, x, weights, keep) {
  if (!is.null(keep) && !is.character(keep)) {
    fail_argument(keep, "keep", "the names of columns")
  }
  if (inherits(x, "tbl_spark")) {
    return(spark_scores(fit, x, weights, keep))
  }
  needed <- if (is.null(fit$blueprint)) rownames(weights) else attr(fit$blueprint$terms, "columns")
  reader <- chunk_reader(as_source(x), if (!is.null(needed)) union(keep, needed))
  finished <- FALSE
  function() {
    while (!finished && !is.null(chunk <- reader$read())) {
      if (NROW(chunk$rows) == 0L) {
        next
      }
      scores <- project(fit, new_rows(fit, check_chunk(chunk), chunk$label), weights)
      if (is.null(keep)) {
        return(scores)
      }
      kept <- match_variables(
        keep,
        length(keep),
        as.character(colnames(chunk$rows)),
        0L,
        chunk$label
      )
      return(cbind(as.data.frame(chunk$rows[, kept, drop = FALSE]), scores))
    }
    if (!finished) {
      reader$close()
    }
    finished <<- TRUE
    NULL
  }
}
