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
