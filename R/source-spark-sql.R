# SQL and JVM calls for Spark tables, which are worked on where they are.

# The DataFrame behind a table.
spark_frame <- function(x, arg) {
  check_installed("sparklyr", "to read this source")
  if (inherits(x, "tbl_pyspark")) {
    fail(
      "source",
      "{.arg {arg}} is on Spark Connect, which gives no access to Spark's linear algebra.",
      i = "Connect with {.code sparklyr::spark_connect(method = \"shell\")}, or write the table
           to Parquet and pass {.fn arrow::open_dataset} of it."
    )
  }
  version <- sparklyr::spark_version(sparklyr::spark_connection(x))
  if (version < "3.1") {
    fail("source", "Reading {.arg {arg}} needs Spark 3.1 or later, not {format(version)}.")
  }
  sparklyr::spark_dataframe(x)
}

spark_name <- function(names) sprintf("`%s`", gsub("`", "``", names, fixed = TRUE))

spark_number <- function(values) {
  others <- c("double('-Infinity')", "double('Infinity')", "double(NULL)")
  other <- others[match(values, c(-Inf, Inf), nomatch = 3L)]
  ifelse(is.finite(values), sprintf("(%.17eD)", values), other)
}

spark_array <- function(expressions) sprintf("array(%s)", toString(expressions))

spark_select <- function(frame, expressions) {
  sparklyr::invoke(frame, "selectExpr", as.list(expressions))
}

# The one row of an aggregation.
spark_row <- function(frame, expressions) {
  values <- sprintf("coalesce(double(%s), double('NaN'))", expressions)
  row <- spark_select(frame, spark_array(values))
  unlist(sparklyr::invoke(row, "%>%", list("first"), list("getList", 0L), list("toArray")))
}

# The named columns of a table with this schema, as SQL for doubles.
spark_doubles <- function(schema, names, arg) {
  names <- as.character(names)
  schema <- schema[match_variables(names, length(names), names(schema), length(schema), arg)]
  types <- vapply(schema, `[[`, "", "type")
  bad <- which(!grepl("^(Double|Float|Integer|Long|Short|Byte|Boolean|Decimal)Type", types))
  if (length(bad) > 0L) {
    fail_columns(paste0(label(bad, names), " <", types[bad], ">"), arg)
  }
  sprintf("double(%s)", spark_name(names))
}

spark_static <- function(frame, class, method, ...) {
  sparklyr::invoke_static(sparklyr::spark_connection(frame), class, method, ...)
}

# MLlib's distributed matrix of these columns.
spark_row_matrix <- function(frame, expressions) {
  static <- function(class, ...) spark_static(frame, paste0("org.apache.spark.", class), ...)
  new <- function(class, ...) {
    class <- paste0("org.apache.spark.mllib.linalg.distributed.", class)
    sparklyr::invoke_new(sparklyr::spark_connection(frame), class, ...)
  }
  frame <- spark_select(frame, c("0L AS index", paste(spark_array(expressions), "AS vector")))
  vectors <- static("ml.functions", "array_to_vector", sparklyr::invoke(frame, "col", "vector"))
  frame <- sparklyr::invoke(frame, "withColumn", "vector", vectors)
  frame <- static("mllib.util.MLUtils", "convertVectorColumnsFromML", frame, list("vector"))
  example <- new("IndexedRow", 0L, static("mllib.linalg.Vectors", "zeros", 1L))
  encoder <- static("sql.Encoders", "product", scala_type_tag(example))
  rows <- sparklyr::invoke(frame, "%>%", list("as", encoder), list("rdd"))
  sparklyr::invoke(new("IndexedRowMatrix", rows, 0L, length(expressions)), "toRowMatrix")
}

# What Scala's compiler would pass for the type of this object.
scala_type_tag <- function(object) {
  class <- sparklyr::invoke(object, "getClass")
  universe <- spark_static(object, "scala.reflect.runtime.package", "universe")
  mirror <- sparklyr::invoke(universe, "runtimeMirror", sparklyr::invoke(class, "getClassLoader"))
  manifest <- spark_static(object, "scala.reflect.ManifestFactory", "classType", class)
  sparklyr::invoke(universe, "%>%", list("internal"), list("manifestToTypeTag", mirror, manifest))
}

spark_matrix <- function(matrix) {
  matrix(unlist(sparklyr::invoke(matrix, "toArray")), sparklyr::invoke(matrix, "numRows"))
}
