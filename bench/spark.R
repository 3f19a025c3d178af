# Rscript bench/spark.R, with SPARK_HOME set: a fit beside ml_pca() on a cached table.
source("bench/setup.R")
setwd(tempdir())
Sys.setenv(SPARK_LOCAL_IP = "127.0.0.1")
spark <- sparklyr::spark_connect(
  "local[2]",
  config = list(
    spark.driver.host = "127.0.0.1",
    spark.driver.bindAddress = "127.0.0.1",
    spark.sql.catalogImplementation = "in-memory",
    "sparklyr.shell.driver-memory" = "6G"
  )
)
columns <- sprintf("randn(%d) + %d + common / %d AS v%d", 1:50, 1:50, 1:50, 1:50)
frame <- sparklyr::invoke(
  sparklyr::spark_session(spark),
  "sql",
  paste(
    "SELECT",
    toString(columns),
    "FROM (SELECT 3 * randn(0) AS common FROM range(0, 3000000, 1, 8))"
  )
)
table <- sparklyr::sdf_register(frame, "rows")
sparklyr::tbl_cache(spark, "rows")
ours <- function() pca_fit(table, rank. = 5)
peer <- function() sparklyr::ml_pca(table, k = 5)
stopifnot(close_to(glance(ours())$cumulative, sum(peer()$explained_variance)))
times <- c(seconds(ours, first = 1), seconds(peer, first = 1))
cat(sprintf(
  "Spark 3,000,000 x 50: fit %.1f s, ml_pca %.1f s, %.2fx\n",
  times[1],
  times[2],
  times[2] / times[1]
))
sparklyr::spark_disconnect(spark)
