skip_if_not_installed("sparklyr")
skip_if(!nzchar(Sys.getenv("SPARK_HOME")), "SPARK_HOME is not set")

withr::local_dir(withr::local_tempdir())
withr::local_envvar(SPARK_LOCAL_IP = "127.0.0.1")
spark <- sparklyr::spark_connect(
  "local[2]",
  config = list(
    spark.driver.host = "127.0.0.1",
    spark.driver.bindAddress = "127.0.0.1",
    spark.sql.catalogImplementation = "in-memory",
    sparklyr.gateway.address = "127.0.0.1",
    spark.sql.shuffle.partitions = 4
  )
)
withr::defer(sparklyr::spark_disconnect(spark))

# copy_to() would change the names.
spark_table <- function(data, partitions = 3L) {
  plain <- stats::setNames(data, paste0("c", seq_along(data)))
  table <- sparklyr::sdf_copy_to(spark, plain, basename(tempfile()), repartition = partitions)
  sparklyr::sdf_register(sparklyr::invoke(
    sparklyr::spark_dataframe(table),
    "toDF",
    as.list(names(data))
  ))
}

test_that("a Spark table gives the fit of its rows, however it is partitioned", {
  withr::local_seed(1)
  for (data in hard_tables()) {
    table <- spark_table(data)
    expect_fit_of_rows(function() table, data)
  }
  data <- data.frame(
    a = c(1L, 4L, 2L, 9L, 3L),
    b = c(TRUE, FALSE, TRUE, TRUE, FALSE),
    c = 2.5,
    d = 1e150 * 1:5
  )
  data$e <- data$a + data$b
  table <- spark_table(data, 8L)
  expect_equal(pca_fit(~ . - d, table)$sdev, pca_fit(data[-4])$sdev)
  expect_equal(
    pca_fit(~ a + d, table, scale. = TRUE)$sdev,
    pca_fit(data[c(1, 4)], scale. = TRUE)$sdev
  )
  expect_refusal(pca_fit(table, scale. = TRUE), '"c".*constant', "value")
})

test_that("scores are a lazy Spark table", {
  withr::local_seed(2)
  data <- hard_tables()$offset
  fit <- pca_fit(data, scale. = TRUE, rank. = 2)
  scores <- predict(fit, spark_table(cbind(id = 1:3000, rev(data))), keep = "id")
  expect_s3_class(scores, "tbl_spark")
  scores <- as.data.frame(sparklyr::sdf_collect(scores))
  expect_within(as.matrix(scores[order(scores$id), -1]), fit$x, 1e-12)
})

test_that("a name cannot leave its quotes", {
  frame <- sparklyr::spark_dataframe(spark_table(data.frame(a = 1:3)))
  name <- "a`, 9 AS `b"
  frame <- sparklyr::invoke(frame, "toDF", list(name))
  expect_identical(spark_row(frame, sprintf("sum(%s)", spark_name(name))), 6)
})

test_that("bad Spark columns are named", {
  table <- spark_table(cbind(airquality, site = "a"))
  expect_refusal(pca_fit(table), '"site" <StringType>', "type")
  expect_refusal(
    pca_moments(table, columns = c("Wind", "Ozone")),
    'partition [0-2], column "Ozone"',
    "value"
  )
  expect_equal(
    coef(pca_regress(Ozone ~ Wind + Temp, table, k = 2)),
    coef(lm(Ozone ~ Wind + Temp, airquality))
  )
  expect_refusal(predict(pca_fit(USArrests), table), '"Murder"', "names")
  expect_refusal(pca_fit(~Wind, dplyr::filter(table, .data$Wind < 0)), "no rows", "value")
})

spark_query <- function(sql) {
  sparklyr::sdf_register(sparklyr::invoke(sparklyr::spark_session(spark), "sql", sql))
}

test_that("long partitions of repeated values keep their digits, at any condition", {
  # Each distinct row comes equally often, and the first rows show nothing of the spread of `c`.
  n <- 21 * 1e5
  table <- spark_query(sprintf(
    "SELECT id %% 3 * 0.1D AS a, id %% 7 * 0.1D AS b, id %% 3 * 0.1D + id %% 7 * 0.1D AS s,
       id div %.0f * 1000.1D AS c FROM range(0, %.0f, 1, 2)",
    n / 4,
    n
  ))
  rows <- expand.grid(a = 0:2 * 0.1, b = 0:6 * 0.1, c = 0:3 * 1000.1)
  rows$s <- rows$a + rows$b
  for (columns in list(c("a", "b"), c("a", "c"), c("a", "b", "s"))) {
    expected <- svd(scale(rows[columns], scale = FALSE))$d * sqrt(n / nrow(rows) / (n - 1))
    expect_within(pca_fit(table, variables = columns)$sdev, expected, 2e-13 * expected[1])
  }
})

test_that("a hundred components of a hundred columns are scored", {
  withr::local_seed(3)
  data <- as.data.frame(noise(400, 100))
  fit <- pca_fit(data, scale. = TRUE)
  scores <- sparklyr::sdf_collect(predict(fit, spark_table(cbind(data, z = 1:400)), keep = "z"))
  expect_within(as.matrix(scores[order(scores$z), -1]), fit$x, 1e-12)
})

test_that("Spark Connect is refused with a way on", {
  table <- spark_table(cars)
  class(table) <- c("tbl_pyspark", class(table))
  expect_refusal(pca_fit(table), "Spark Connect.*Parquet", "source")
  expect_refusal(predict(pca_fit(cars), table), "Spark Connect", "source")
})

gappy <- cbind(id = 1:153, airquality[1:4], flat = 2, w = c(NA, rep(c(0, 0.5, 3, 1e-3), 38)))
gappy_table <- spark_table(gappy)

# The columns of a lazy result, in the order of `gappy`.
in_order <- function(result) {
  testthat::expect_s3_class(result, "tbl_spark")
  rows <- as.data.frame(sparklyr::sdf_collect(result))
  as.matrix(rows[order(rows$id), -1L, drop = FALSE], rownames.force = FALSE)
}

expect_as_in_r <- function(method, fit, ...) {
  expected <- method(fit, gappy, ...)
  expected <- if (is.null(dim(expected))) cbind(fit = expected) else as.matrix(expected)
  expected <- array(expected, dim(expected), list(NULL, colnames(expected)))
  testthat::expect_equal(in_order(method(fit, gappy_table, ..., keep = "id")), expected)
}

test_that("weights and gaps are treated as in R", {
  fields <- function(moments) {
    c(moments[c("n", "center", "weight", "weight_squares")], list(crossprod(moments$factor)))
  }
  for (missing in c("omit", "mean")) {
    summarize <- function(x) {
      pca_moments(~ Ozone + Solar.R + Wind, x, weights = w, missing = missing)
    }
    expect_equal(fields(summarize(gappy_table)), fields(summarize(gappy[-1, ])), tolerance = 1e-12)
  }
  regress <- function(x) coef(pca_regress(Ozone ~ Solar.R + Wind, x, k = 1, missing = "mean"))
  expect_equal(regress(gappy_table), regress(gappy[!is.na(gappy$Ozone), ]))
  expect_refusal(pca_fit(gappy_table, variables = 4:5, weights = "w"), "`weights` has a", "value")
  expect_refusal(pca_fit(~Wind, gappy_table, weights = rep(1, 153)), "name of a column", "argument")
})

test_that("a fit's clipping, filling and dropped constants apply in Spark", {
  fit <- pca_fit(gappy[2:6], scale. = TRUE, clip = 1, missing = "mean", constant = "drop")
  expect_as_in_r(predict, fit)
  expect_as_in_r(predict, fit, k = 2, whiten = TRUE, missing = "omit")
  expect_as_in_r(predict, pca_rotate(fit, 2, "promax"))
  uncentered <- pca_fit(cbind(gappy[2:4], other = 1:153), center = FALSE, missing = "mean")
  expect_as_in_r(predict, uncentered, absent = "mean")
  expect_error(in_order(predict(fit, gappy_table, missing = "fail")), "has a missing value")
  infinite <- spark_query("SELECT 1D AS Ozone, 1D AS Temp, -exp(id * 1000) AS Wind FROM range(3)")
  expect_error(in_order(predict(fit, infinite, absent = "mean")), "has an infinite value")
  imputed <- pca_fit(gappy[2:5], rank. = 1, missing = "impute")
  expect_refusal(predict(imputed, gappy_table), "Imputing.*mean", "argument")
  expect_refusal(predict(pca_fit(~ log(Wind) + Temp, gappy), gappy_table), "the query", "argument")
})

test_that("predictions and outliers are lazy tables too", {
  fit <- pca_regress(Temp ~ Ozone + Solar.R + Wind, gappy, k = 2, scale. = TRUE)
  expect_as_in_r(predict, fit, missing = "omit")
  expect_as_in_r(predict, fit, interval = "confidence", missing = "mean")
  expect_as_in_r(predict, fit, interval = "prediction", weights = 2, missing = "omit")
  several <- pca_regress(cbind(Temp, Solar.R) ~ Wind + id, gappy, k = 1)
  expect_as_in_r(predict, several)
  fit <- pca_fit(gappy[2:5], scale. = TRUE, clip = 2, missing = "mean")
  expect_as_in_r(pca_outliers, fit, k = 2, level = 0.8)
})
