# A lazy query must give the summary, and beside each `id` the scores, of its collected rows.
expect_as_collected <- function(query, columns, ordered = FALSE, label = NULL) {
  rows <- as.data.frame(dplyr::collect(query))
  summary <- function(x) {
    moments <- pca_moments(x, columns = columns, missing = "omit")
    list(moments$n, moments$center, crossprod(moments$factor))
  }
  testthat::expect_equal(summary(query), summary(rows), tolerance = 1e-12, label = label)
  if ("id" %in% names(rows)) {
    fit <- pca_fit(rows[columns], missing = "omit")
    scores <- drain(predict(fit, query, keep = "id", missing = "omit"))
    testthat::expect_setequal(scores$id, rows$id)
    at <- if (ordered) TRUE else match(rows$id, scores$id)
    testthat::expect_equal(
      unname(as.matrix(scores[at, -1L])),
      unname(predict(fit, rows, missing = "omit")),
      label = label
    )
  }
}

random_rows <- function(n) {
  data.frame(
    id = seq_len(n),
    text = sample(letters, n, TRUE),
    a = rnorm(n, 100),
    day = as.Date("2020-01-01") + seq_len(n),
    b = sample(c(1:20, NA), n, TRUE),
    part = sample(4L, n, TRUE),
    `c d` = rexp(n),
    check.names = FALSE
  )
}

# Up to three random steps, and at times a last one that sorts. The columns
# `id`, `a`, `b`, `part` and `c d` remain.
random_query <- function(table) {
  .data <- rlang::.data
  steps <- list(
    filter = function(x) dplyr::filter(x, .data$a > 99),
    partition = function(x) dplyr::filter(x, .data$part != 2L),
    overwrite = function(x) dplyr::mutate(x, a = .data$a + .data$part, b = .data$b * 2L),
    swap = function(x) dplyr::rename(x, b = "c d", `c d` = "b"),
    select = function(x) dplyr::select(x, dplyr::all_of(c("c d", "part", "b", "id", "a"))),
    group = function(x) dplyr::group_by(x, .data$part),
    distinct = function(x) dplyr::distinct(x),
    join = function(x) {
      wanted <- dplyr::select(dplyr::filter(table, .data$id > 10L), "id")
      dplyr::semi_join(x, wanted, by = "id")
    }
  )
  chosen <- sample(names(steps), sample(0:3, 1L))
  query <- Reduce(function(x, step) step(x), steps[chosen], table)
  sorted <- runif(1L) < 0.3
  list(
    query = if (sorted) dplyr::arrange(query, -.data$id) else query,
    columns = sample(c("a", "b", "part", "c d"), sample(2:4, 1L)),
    ordered = sorted,
    label = toString(c("rows", chosen, if (sorted) "sort"))
  )
}

# Stores for the conformance test, which last until the tests end. Each writes a table once.
stored_once <- function(write) {
  stored <- list()
  function(x) {
    key <- paste0("t", rlang::hash(x))
    stored[[key]] <<- stored[[key]] %||% write(as.data.frame(x), key)
    stored[[key]]
  }
}

in_parquet <- stored_once(function(rows, name) {
  path <- withr::local_tempfile(.local_envir = testthat::teardown_env())
  arrow::write_parquet(rows, path, chunk_size = 25)
  arrow::open_dataset(path)
})

lasting_connection <- function(driver, rows, name) {
  connection <- DBI::dbConnect(driver)
  withr::defer(DBI::dbDisconnect(connection), testthat::teardown_env())
  DBI::dbWriteTable(connection, name, rows)
  connection
}

in_duckdb <- stored_once(function(rows, name) {
  dplyr::tbl(lasting_connection(duckdb::duckdb(), rows, name), name)
})

# A result can be read once, so each call sends the query anew.
in_sqlite <- local({
  query_of <- stored_once(function(rows, name) {
    connection <- lasting_connection(RSQLite::SQLite(), rows, name)
    result <- NULL
    clear <- function() if (!is.null(result)) DBI::dbClearResult(result)
    withr::defer(clear(), testthat::teardown_env())
    function() {
      clear()
      result <<- DBI::dbSendQuery(connection, paste("SELECT * FROM", name))
    }
  })
  function(x) query_of(x)()
})
