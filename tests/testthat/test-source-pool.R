skip_if_not_installed("pool")
skip_if_not_installed("dbplyr")
skip_if_not_installed("RSQLite")

test_that("a pool gets its connection back, also after an error", {
  pool <- pool::dbPool(RSQLite::SQLite(), dbname = withr::local_tempfile(), maxSize = 1)
  withr::defer(pool::poolClose(pool))
  DBI::dbWriteTable(pool, "rows", cbind(id = 1:153, airquality))
  table <- dplyr::tbl(pool, "rows")
  expect_refusal(pca_fit(table), '"Ozone"', "value")
  expect_refusal(pca_fit(dplyr::mutate(table, x = dplyr::sql("absent"))), "absent", "source")
  expect_as_collected(table, c("Ozone", "Wind"))
  expect_identical(DBI::dbGetQuery(pool, "SELECT 1 AS one")$one, 1L)
})
