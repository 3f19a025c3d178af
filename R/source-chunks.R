arrow_classes <- c("Dataset", "arrow_dplyr_query", "ArrowTabular", "RecordBatchReader")

is_source <- function(x) {
  is.function(x) || (is.object(x) && inherits(x, c(arrow_classes, "DBIResult", "tbl_lazy")))
}

# A source as a list of
#   names        of its columns, if they are known before reading
#   open(names)  starts reading those columns (all for NULL), and returns
#                `read()`, which gives the next chunk or NULL, `close()` and, if it
#                has memory to free between chunks, `release()`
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

# A source as a table with no rows yet. If only reading can tell its columns, the
# first chunk with any rows is read here and handed out again later.
source_table <- function(x, arg) {
  source <- as_source(x)
  names <- source$names
  p <- length(names)
  open <- function(names) chunk_reader(source, names)
  if (is.null(names)) {
    reader <- open(NULL)
    while (!is.null(first <- reader$read()) && NROW(first$rows) == 0L) next
    if (is.null(first)) fail_no_rows()
    header <- open_table(check_chunk(first), first$label)
    names <- header$names
    p <- header$p
    header <- NULL
    read <- function() {
      on.exit(first <<- NULL)
      first %||% reader$read()
    }
    open <- function(names) list(read = read, release = reader$release, close = reader$close)
  }
  content <- list(object = x, open = open, names = names, width = p)
  table <- new_table("source", content, c(NA, p), list(NULL, names), arg)
  table$summarized <- TRUE
  table
}

fail_no_rows <- function() {
  fail("value", "The source gave no rows.", i = "A source can be read only once.")
}

# The summary of the chosen columns of a source's table, of which the last few are
# `responses`, whose gaps are never filled. `weights` is as from source_weights().
summarize_source <- function(x, table, missing, weights, responses) UseMethod("summarize_source")

#' @export
summarize_source.default <- function(x, table, missing, weights, responses) {
  check_size(check_extent(replace(table, "n", 0L), 0L)$p * (1L + (missing == "mean")))
  reader <- table$source$open(union(table$names, if (is.character(weights)) weights))
  on.exit(reader$close())
  shown <- rlang::is_interactive()
  if (shown) {
    cli::cli_progress_bar(format = "{cli::pb_spin} Read {cli::pb_current} rows [{cli::pb_elapsed}]")
  }
  # Like a binary counter, this merges summaries of equally many chunks, so that
  # rounding grows with the logarithm of their number.
  pending <- list()
  merge <- function(a, b) merge_moments(a, b, "x", filled = missing == "mean")
  read <- 0
  # A chunk lives only in this function, so that it is garbage before the next is read.
  add_chunk <- function(chunk) {
    count <- NROW(chunk$rows)
    if (count > 0L) {
      mine <- if (is.numeric(weights)) chunk_weights(weights, read, count) else weights
      part <- usable_chunk(chunk_table(chunk, table, mine), missing, responses)
      pending <<- carry(pending, table_moments(part, filled = missing == "mean"), merge)
      read <<- read + count
    }
    if (!is.null(chunk)) count
  }
  while (!is.null(count <- add_chunk(reader$read()))) {
    reader$release()
    if (shown) cli::cli_progress_update(inc = count)
  }
  if (is.numeric(weights) && length(weights) != read) {
    fail_argument(weights, "weights", paste("a number for each of", read, "rows"))
  }
  total <- Reduce(merge, Filter(Negate(is.null), pending)) %||% fail_no_rows()
  if (missing == "mean") filled_variables(total, table) else total
}

chunk_weights <- function(weights, read, count) {
  if (read + count > length(weights)) {
    fail_argument(weights, "weights", paste("a number for each of at least", read + count, "rows"))
  }
  weights[read + seq_len(count)]
}

# The columns of the source's table in one chunk, with weights that are yet unchecked.
chunk_table <- function(chunk, table, weights) {
  whole <- open_table(check_chunk(chunk), chunk$label)
  blueprint <- list(
    width = table$source$width,
    columns = table$columns,
    names = table$source$names
  )
  like <- list(rotation = column_template(table$names, table$p), blueprint = blueprint)
  part <- find_variables(whole, like, FALSE, advise = FALSE)
  part$weights <- if (is.character(weights)) {
    column_values(whole, find_columns(weights, whole))[, 1L]
  } else if (!is.null(weights)) {
    as.double(plain_numbers(weights, "weights"))
  }
  part
}

usable_chunk <- function(table, missing, responses) {
  if (missing != "fail") {
    last <- table$p + 1L - seq_len(responses)
    needed <- if (missing == "omit") table else select_columns(table, last)
    dropped <- c(which(is.na(table$weights)), if (needed$p > 0L) checked(core_holes(needed))$row)
    if (length(dropped) > 0L) table <- select_rows(table, seq_len(table$n)[-dropped])
  }
  if (!is.null(table$weights)) {
    table$weights <- check_weights(table$weights, table, min_rows = 0L)
  }
  table
}

# A vector would be one column, but is more likely a row that lost its dimensions.
check_chunk <- function(chunk) {
  if (length(dim(chunk$rows)) != 2L) {
    fail_argument(chunk$rows, chunk$label, "a matrix or data frame")
  }
  chunk$rows
}

carry <- function(pending, moments, merge) {
  level <- 1L
  while (level <= length(pending) && !is.null(pending[[level]])) {
    moments <- merge(pending[[level]], moments)
    pending[level] <- list(NULL)
    level <- level + 1L
  }
  pending[[level]] <- moments
  pending
}

# The results of compute(rows, label) for a source, beside its columns `keep`. An engine
# that computes for itself follows `.plan` instead; see score_rows().
score_source <- function(x, fit, compute, keep, ..., .plan) {
  if (!is.null(keep) && !is.character(keep)) {
    fail_argument(keep, "keep", "the names of columns")
  }
  UseMethod("score_source")
}

#' @export
score_source.default <- function(x, fit, compute, keep, ..., absent = "fail", .plan) {
  source <- as_source(x)
  terms <- fit$blueprint$terms
  read <- fit$blueprint$indicators %||% fit
  needed <- if (is.null(terms)) rownames(read$rotation) else attr(terms, "columns")
  if (identical(absent, "mean")) {
    needed <- if (!is.null(source$names)) intersect(needed, source$names)
  }
  reader <- chunk_reader(source, if (!is.null(needed)) union(keep, needed))
  finished <- FALSE
  function() {
    while (!finished && !is.null(chunk <- reader$read())) {
      if (NROW(chunk$rows) == 0L) {
        next
      }
      result <- compute(check_chunk(chunk), chunk$label)
      return(if (is.null(keep)) result else beside_keys(chunk, keep, result))
    }
    if (!finished) {
      reader$close()
    }
    finished <<- TRUE
    NULL
  }
}

beside_keys <- function(chunk, keep, result) {
  names <- as.character(colnames(chunk$rows))
  kept <- match_variables(keep, length(keep), names, length(names), chunk$label)
  keys <- as.data.frame(chunk$rows[, kept, drop = FALSE])
  if (is.null(dim(result))) cbind(keys, fit = result) else cbind(keys, result)
}
