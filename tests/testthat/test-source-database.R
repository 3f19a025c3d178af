skip_if_not_installed("RSQLite")

local_database <- function(data, env = parent.frame()) {
  connection <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
  DBI::dbWriteTable(connection, "rows", data)
  result <- NULL
  clear <- function() if (!is.null(result)) DBI::dbClearResult(result)
  withr::defer(DBI::dbDisconnect(connection), env)
  withr::defer(clear(), env)
  query <- function() {
    clear()
    result <<- DBI::dbSendQuery(connection, "SELECT * FROM rows")
  }
  list(connection = connection, query = query)
}

test_that("a query gives the fit and the scores of its rows", {
  withr::local_seed(1)
  for (data in hard_tables()) {
    database <- local_database(data)
    expect_fit_of_rows(database$query, data)
    fit <- pca_fit(data)
    expect_equal(drain(predict(fit, database$query())), fit$x)
  }
})

test_that("a NULL or a stray text names its chunk and column", {
  database <- local_database(data.frame(a = 1:1500, b = (1:1500)^2))
  DBI::dbExecute(database$connection, "UPDATE rows SET b = NULL WHERE a = 1200")
  expect_refusal(pca_fit(database$query()), 'chunk 2.*"b"', "value")
  expect_identical(pca_fit(database$query(), missing = "omit")$n, 1499)
  database <- local_database(data.frame(a = 1:1500, b = (1:1500)^2))
  DBI::dbExecute(database$connection, "UPDATE rows SET b = 'none' WHERE a = 1200")
  expect_refusal(pca_fit(database$query()), "chunk 2.*`b`", "source")
})

test_that("a lazy table is queried for the columns that are needed", {
  skip_if_not_installed("dbplyr")
  database <- local_database(iris)
  table <- dplyr::tbl(database$connection, "rows")
  expect_same_fit(pca_fit(~ . - Species, table), pca_fit(iris[1:4]))
})

test_that("random queries are as collected", {
  skip_if_not_installed("dbplyr")
  withr::local_seed(16)
  table <- dplyr::tbl(local_database(random_rows(1500))$connection, "rows")
  for (i in 1:8) do.call(expect_as_collected, random_query(table))
})

test_that("a column may turn from whole to real, or from NULL to numbers, between chunks", {
  database <- local_database(data.frame(a = 1:1500, b = c(rep(NA, 1100), sqrt(1:400))))
  DBI::dbExecute(database$connection, "UPDATE rows SET a = 0.5 WHERE a = 1200")
  expected <- pca_moments(DBI::dbReadTable(database$connection, "rows"), missing = "omit")
  result <- DBI::dbSendQuery(database$connection, "SELECT a, b + 0 AS b FROM rows")
  withr::defer(DBI::dbClearResult(result))
  expect_equal(pca_moments(result, missing = "omit"), expected)
})

test_that("a query that a write has closed says what to do, unless it was complete", {
  skip_if_not_installed("dbplyr")
  data <- data.frame(a = 1:1500, b = sqrt(1:1500))
  connection <- local_database(data)$connection
  write_back <- function(table) {
    next_scores <- predict(pca_fit(data), table, keep = "a")
    while (!is.null(scores <- next_scores())) {
      suppressWarnings(DBI::dbWriteTable(connection, "scores", scores, append = TRUE))
    }
  }
  table <- dplyr::tbl(connection, "rows")
  write_back(head(table, 10))
  expect_identical(DBI::dbReadTable(connection, "scores")$a, 1:10)
  expect_refusal(write_back(table), "chunk 2.*Write to another database", "source")
})
