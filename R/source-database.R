#' @export
as_source.DBIResult <- function(x) {
  list(open = function(names) list(read = result_chunks(x), close = invisible))
}

#' @export
as_source.tbl_lazy <- function(x) {
  check_version("dbplyr")
  x <- dplyr::ungroup(x)
  open <- function(names) {
    # A selection could push a sort into a subquery, where SQL ignores it.
    if (!is.null(names) && length(dbplyr::op_sort(x)) == 0L) {
      x <- dplyr::select(x, dplyr::all_of(names))
    }
    sql <- dbplyr::remote_query(x)
    lazy_reader(function() pooled_reader(dbplyr::remote_con(x), sql))
  }
  list(names = colnames(x), open = open)
}

# Opens at the first read, so that a query that is never read holds nothing, and
# closes as soon as a read fails.
lazy_reader <- function(open) {
  reader <- NULL
  close <- function() {
    opened <- reader
    reader <<- list(read = function() stop("The query has been closed."), close = invisible)
    if (!is.null(opened)) opened$close()
  }
  read <- function() {
    on.exit(close())
    reader <<- reader %||% open()
    rows <- reader$read()
    on.exit()
    rows
  }
  list(read = read, close = close)
}

# A pool lends a connection for as long as the query is open.
pooled_reader <- function(connection, sql) {
  if (!inherits(connection, "Pool")) {
    return(query_reader(connection, sql))
  }
  lent <- pool::poolCheckout(connection)
  on.exit(pool::poolReturn(lent))
  reader <- query_reader(lent, sql)
  on.exit()
  list(read = reader$read, close = function() {
    on.exit(pool::poolReturn(lent))
    reader$close()
  })
}

query_reader <- function(connection, sql) {
  if (inherits(connection, "duckdb_connection") && duckdb_may_write(connection)) {
    return(duckdb_reader(connection, sql))
  }
  result <- DBI::dbSendQuery(connection, sql)
  list(
    read = result_chunks(result),
    close = function() if (DBI::dbIsValid(result)) DBI::dbClearResult(result)
  )
}

result_chunks <- function(result) {
  rows <- 1000L
  completed <- FALSE
  function() {
    if (completed) {
      return(NULL)
    }
    if (!DBI::dbIsValid(result)) {
      stop(
        "The query was closed before its last row, as SQLite and others do when another ",
        "statement runs on the connection. Write to another database, or after the last chunk."
      )
    }
    # SQLite lets a column hold any type, and its driver only warns as it coerces.
    chunk <- withCallingHandlers(DBI::dbFetch(result, rows), warning = function(w) {
      stop(conditionMessage(w))
    })
    completed <<- DBI::dbHasCompleted(result)
    rows <<- chunk_rows(length(chunk))
    chunk
  }
}

duckdb_may_write <- function(connection) {
  isTRUE(DBI::dbGetQuery(connection, "SELECT current_setting('enable_external_access')")[[1L]])
}

# DuckDB's driver holds a whole result in memory, but COPY streams. So the query runs
# once into a temporary file, which is read back by row groups, in the query's types.
duckdb_reader <- function(connection, sql) {
  check_version("duckdb")
  columns <- DBI::dbGetQuery(connection, paste("DESCRIBE", sql))
  names <- DBI::dbQuoteIdentifier(connection, columns$column_name)
  rows <- 2048 * ceiling(chunk_rows(length(names)) / 2048)
  path <- tempfile("loadstone", fileext = ".parquet")
  file <- DBI::dbQuoteString(connection, path)
  on.exit(unlink(path))
  total <- DBI::dbExecute(
    connection,
    sprintf("COPY (%s) TO %s (FORMAT parquet, ROW_GROUP_SIZE %.0f)", sql, file, rows)
  )
  on.exit()
  reg.finalizer(environment(), function(reader) unlink(reader$path))
  select <- sprintf(
    "SELECT %s FROM read_parquet(%s, file_row_number = true, hive_partitioning = false)",
    toString(sprintf("CAST(%s AS %s) AS %s", names, columns$column_type, names)),
    file
  )
  start <- -rows
  read <- function() {
    if ((start <<- start + rows) < total) {
      range <- sprintf("WHERE file_row_number BETWEEN %.0f AND %.0f", start, start + rows - 1)
      DBI::dbGetQuery(connection, paste(select, range))
    }
  }
  list(read = read, close = function() unlink(path))
}
