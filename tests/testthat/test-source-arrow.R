skip_if_not_installed("arrow")
skip_if_not_installed("dplyr")

local_dataset <- function(data, format = "parquet", env = parent.frame()) {
  path <- withr::local_tempdir(.local_envir = env)
  arrow::write_dataset(data, path, format, max_rows_per_file = 1100, max_rows_per_group = 400)
  arrow::open_dataset(path, format = format)
}

test_that("Parquet and CSV datasets, tables, readers and queries give the fit of their rows", {
  withr::local_seed(1)
  for (data in hard_tables()) {
    for (format in c("parquet", "csv")) {
      dataset <- local_dataset(data, format)
      expect_fit_of_rows(function() dataset, data)
    }
    expect_fit_of_rows(function() arrow::arrow_table(data), data)
    expect_fit_of_rows(function() arrow::as_record_batch_reader(data), data)
  }
  query <- dplyr::filter(local_dataset(iris), .data$Species != "setosa")
  expect_same_fit(pca_fit(~ . - Species, query), pca_fit(iris[51:150, 1:4]))
})

test_that("scores come with their keys", {
  withr::local_seed(2)
  data <- hard_tables()$offset
  fit <- pca_fit(data)
  scores <- drain(predict(fit, local_dataset(cbind(data, id = 1:3000)), keep = "id"))
  expect_equal(as.matrix(scores[order(scores$id), -1]), fit$x, ignore_attr = TRUE)
})

test_that("nulls, text and a damaged file are errors", {
  dataset <- local_dataset(airquality)
  expect_refusal(pca_fit(dataset), 'chunk 1.*"Ozone"', "value")
  expect_same_fit(pca_fit(dataset, missing = "omit"), pca_fit(na.omit(airquality)))
  expect_refusal(pca_fit(local_dataset(iris)), '"Species"', "type")
  expect_refusal(pca_moments(dataset, columns = "Rain"), '"Rain"', "names")
  dataset <- local_dataset(as.data.frame(matrix(as.double(1:9000), 3000)))
  writeLines("not Parquet", dataset$files[3])
  expect_refusal(pca_fit(dataset), "Reading chunk", "source")
})

test_that("64-bit integers are read as their values", {
  data <- data.frame(a = c(1, 5, 2^40), b = c(2, 3, 7))
  table <- arrow::arrow_table(a = arrow::Array$create(data$a)$cast(arrow::int64()), b = data$b)
  expect_equal(pca_moments(table), pca_moments(data))
})

test_that("partition columns can be fitted, filtered on and kept, and any query works", {
  for (format in c("parquet", "csv")) {
    path <- withr::local_tempdir()
    arrow::write_dataset(
      transform(mtcars, cyl = as.integer(cyl)),
      path,
      format,
      partitioning = "cyl"
    )
    dataset <- arrow::open_dataset(path, format = format)
    expect_same_fit(pca_fit(~ mpg + cyl + wt, dataset), pca_fit(~ mpg + cyl + wt, mtcars))
    query <- dplyr::transmute(
      dplyr::filter(dataset, .data$cyl > 4),
      a = .data$mpg,
      b = .data$wt * 2
    )
    expected <- with(subset(mtcars, cyl > 4), data.frame(a = mpg, b = wt * 2))
    expect_same_fit(pca_fit(query), pca_fit(expected))
    expect_same_fit(
      pca_fit(head(dplyr::arrange(query, .data$a), 5)),
      pca_fit(expected[order(expected$a)[1:5], ])
    )
    kept <- drain(predict(pca_fit(~ mpg + wt, mtcars), dataset, keep = "cyl"))
    expect_equal(sort(kept$cyl), sort(mtcars$cyl))
  }
})
