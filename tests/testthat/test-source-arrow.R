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

write_parts <- function(parts, env = parent.frame()) {
  path <- withr::local_tempdir(.local_envir = env)
  for (name in names(parts)) {
    dir.create(dirname(file.path(path, name)), showWarnings = FALSE)
    arrow::write_parquet(parts[[name]], file.path(path, paste0(name, ".parquet")))
  }
  path
}

test_that("an unused nested column does not shift the others", {
  data <- USArrests
  data$when <- as.POSIXlt(as.Date("2020-01-01") + 1:50)
  data <- data[c(5, 1:4)]
  dataset <- arrow::open_dataset(write_parts(list(a = data[1:20, ], b = data[21:50, ])))
  expect_same_fit(pca_fit(~ Murder + Assault + Rape, dataset), pca_fit(USArrests[-3]))
})

test_that("files are cast to the types of the dataset", {
  part <- function(a, seconds, unit) {
    time <- arrow::Array$create(.POSIXct(seconds, "UTC"))$cast(arrow::timestamp(unit, "UTC"))
    arrow::arrow_table(a = a, time = time)
  }
  dataset <- arrow::open_dataset(write_parts(list(
    a = part(c(0.5, 2, 4), 1.6e9 + c(0, 100, 200), "us"),
    b = part(c(7L, 1L, 3L), 1.6e9 + c(300, 400, 500), "ms")
  )))
  rows <- data.frame(a = c(0.5, 2, 4, 7, 1, 3), time = .POSIXct(1.6e9 + 0:5 * 100, "UTC"))
  expect_equal(drain(predict(pca_fit(rows[1]), dataset, keep = "time"))$time, rows$time)
  query <- dplyr::filter(dataset, .data$time > !!rows$time[2])
  expect_same_fit(pca_fit(~a, query), pca_fit(rows[3:6, 1, drop = FALSE]))
  query <- dplyr::transmute(dataset, t = !!quote(cast(time, arrow::int64()) / 1e6), b = .data$a / 2)
  expect_equal(pca_fit(query)$center, c(t = 1.6e9 + 250, b = mean(rows$a) / 2), tolerance = 1e-14)
})

test_that("a column may be in some files, in the path, or in both", {
  rows <- data.frame(a = c(1, 4, 2), b = c(3, 1, 8), p = 7:9)
  dataset <- arrow::open_dataset(write_parts(list(x = rows, y = rows[-2] * 2L)))
  expect_as_collected(dataset, c("a", "b"))
  dataset <- arrow::open_dataset(write_parts(list(`p=1/x` = rows, `p=5/x` = rows)))
  expect_as_collected(dataset, c("a", "p"))
  dataset <- arrow::open_dataset(write_parts(list(`1/x` = rows, `5/x` = rows)), partitioning = "q")
  expect_as_collected(dataset, c("a", "q"))
  csv <- local_dataset(rows[1:2] + 0.5, "csv")
  expect_as_collected(arrow::open_dataset(list(dataset, csv)), c("a", "b"))
})

test_that("groups, summaries, struct fields and declared missing codes are as collected", {
  dataset <- local_dataset(mtcars)
  grouped <- dplyr::group_by(dataset, .data$cyl)
  expect_same_fit(pca_fit(dplyr::select(grouped, "mpg", "wt")), pca_fit(mtcars[c(2, 1, 6)]))
  means <- dplyr::summarise(grouped, a = mean(.data$mpg), b = mean(.data$wt))
  expect_as_collected(means, c("a", "b"))
  table <- arrow::arrow_table(dplyr::group_by(mtcars, .data$cyl))
  expect_same_fit(expect_silent(pca_fit(~ mpg + wt, table)), pca_fit(mtcars[c(1, 6)]))
  nested <- local_dataset(dplyr::tibble(s = dplyr::as_tibble(USArrests[1:2]), c = USArrests$Rape))
  query <- dplyr::mutate(nested, a = !!quote(s$Murder), b = !!quote(s$Assault))
  expect_as_collected(query, c("a", "b", "c"))
  skip_if_not_installed("haven")
  coded <- data.frame(a = haven::labelled_spss(c(1, 2, 99, 5), na_values = 99), b = c(2, 1, 4, 9))
  expect_identical(pca_moments(local_dataset(coded), missing = "omit")$n, 3)
})

test_that("a filter on a partition opens no other", {
  path <- withr::local_tempdir()
  data <- data.frame(p = rep(1:20, each = 5), a = sin(1:100), b = cos(1:100))
  arrow::write_dataset(data, path, partitioning = "p")
  dataset <- arrow::open_dataset(path)
  for (file in grep("/p=7/", dataset$files, invert = TRUE, value = TRUE)) {
    writeLines("not Parquet", file)
  }
  query <- dplyr::filter(dataset, .data$p == 7L)
  expect_same_fit(pca_fit(~ a + b, query), pca_fit(data[31:35, -1]))
})

test_that("a slow reader does not make Arrow read a large file ahead", {
  path <- withr::local_tempfile()
  piece <- arrow::as_arrow_table(as.data.frame(matrix(as.double(1:100), 2e4, 100)))
  table <- do.call(arrow::concat_tables, rep(list(piece), 60))
  arrow::write_parquet(table, path, chunk_size = 2e4, write_statistics = FALSE)
  pool <- arrow::default_memory_pool()
  before <- pool$bytes_allocated
  reader <- as_source(dplyr::filter(arrow::open_dataset(path), .data$V1 > 0))$open(NULL)
  expect_gt(nrow(reader$read()), 0)
  Sys.sleep(1)
  expect_lt(pool$bytes_allocated - before, 0.5 * 60 * 2e4 * 100 * 8)
  reader$close()
})

test_that("random datasets and queries are as collected", {
  withr::local_seed(16)
  for (i in 1:25) {
    path <- withr::local_tempdir()
    format <- sample(c("parquet", "parquet", "arrow", "csv"), 1L)
    rows <- random_rows(sample(60:400, 1L))
    size <- sample(20:200, 1L)
    arrow::write_dataset(
      rows[sample(names(rows))],
      path,
      format,
      partitioning = if (runif(1L) < 0.5) "part",
      max_rows_per_file = size,
      max_rows_per_group = size %/% sample(3L, 1L)
    )
    dataset <- arrow::open_dataset(path, format = format)
    table <- if (i %% 5L == 0L) arrow::arrow_table(rows) else dataset
    do.call(expect_as_collected, random_query(table))
  }
})
