skip_if_not_installed("duckdb")
skip_if_not_installed("dbplyr")

local_duckdb <- function(data, ..., env = parent.frame()) {
  connection <- DBI::dbConnect(duckdb::duckdb(config = list(threads = "2", ...)))
  withr::defer(DBI::dbDisconnect(connection), env)
  DBI::dbWriteTable(connection, "rows", data)
  dplyr::tbl(connection, "rows")
}

test_that("tables and results give the fit of their rows, also where no file may be written", {
  withr::local_seed(1)
  for (data in hard_tables()) {
    table <- local_duckdb(data)
    expect_fit_of_rows(function() table, data)
  }
  result <- DBI::dbSendQuery(dbplyr::remote_con(table), "SELECT * FROM rows")
  expect_same_fit(pca_fit(result, rank. = 2), pca_fit(data, rank. = 2))
  DBI::dbClearResult(result)
  table <- local_duckdb(USArrests, enable_external_access = "false")
  expect_same_fit(pca_fit(table), pca_fit(USArrests))
})

test_that("random queries are as collected", {
  withr::local_seed(17)
  table <- local_duckdb(random_rows(1500))
  for (i in 1:8) do.call(expect_as_collected, random_query(table))
})

test_that("kept columns have the types that collect() gives", {
  data <- cbind(iris, day = as.Date("2020-01-01") + 1:150, time = .POSIXct(1:150, "UTC"))
  table <- dplyr::mutate(local_duckdb(data), cents = dplyr::sql("CAST(1.25 AS DECIMAL(9, 2))"))
  keep <- c("Species", "day", "time", "cents")
  scores <- drain(predict(pca_fit(iris[1:4]), table, keep = keep))
  expect_identical(scores[keep], as.data.frame(dplyr::collect(table))[keep])
})

test_that("R holds one chunk of a long result, whose scores can be written back", {
  connection <- dbplyr::remote_con(local_duckdb(cars))
  query <- "SELECT range::INTEGER AS id, range % 7 AS a, range % 5 AS b FROM range(3000000)"
  fit <- pca_fit(data.frame(a = 1:3, b = c(1, 5, 2)), rank. = 1)
  held <- function() gc()["Vcells", "used"] * 8
  before <- held()
  next_scores <- predict(fit, dplyr::tbl(connection, dplyr::sql(query)), keep = "id")
  scores <- next_scores()
  expect_lt(held() - before, 3e6 * 20 / 2)
  while (!is.null(scores)) {
    DBI::dbWriteTable(connection, "scores", scores, append = TRUE)
    scores <- next_scores()
  }
  expect_identical(DBI::dbGetQuery(connection, "SELECT id FROM scores")$id, 0:2999999)
  expect_length(list.files(tempdir(), "^loadstone.*parquet$"), 0L)
})
