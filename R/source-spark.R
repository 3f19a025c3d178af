# Spark tables are summarised by the JVM's own linear algebra. Handing the rows
# to R on the executors takes longer than that whole computation.

spark_name <- function(names) paste0("`", gsub("`", "``", names, fixed = TRUE), "`")

spark_number <- function(values) sprintf("(%.17eD)", values)

spark_select <- function(frame, expressions) {
  sparklyr::invoke(frame, "selectExpr", as.list(expressions))
}

# The one row of an aggregation.
spark_row <- function(frame, expressions) {
  values <- sprintf("coalesce(double(%s), double('NaN'))", expressions)
  row <- spark_select(frame, sprintf("array(%s)", toString(values)))
  unlist(sparklyr::invoke(row, "%>%", list("first"), list("getList", 0L), list("toArray")))
}

# The wanted columns, or `count` of them by position, as SQL for doubles.
spark_columns <- function(x, names, count, arg) {
  schema <- sparklyr::sdf_schema(x)
  schema <- schema[match_variables(
    names,
    count %||% length(schema),
    names(schema),
    length(schema),
    arg
  )]
  types <- vapply(schema, `[[`, "", "type")
  bad <- which(!grepl("^(Double|Float|Integer|Long|Short|Byte|Boolean|Decimal)Type", types))
  if (length(bad) > 0L) {
    fail_columns(paste0(label(bad, names(schema)), " <", types[bad], ">"), arg)
  }
  stats::setNames(sprintf("double(%s)", spark_name(names(schema))), names(schema))
}

spark_moments <- function(x, names, missing) {
  columns <- spark_columns(x, names, if (!is.null(names)) length(names), "x")
  check_size(length(columns))
  frame <- sparklyr::spark_dataframe(x)
  values <- sprintf("coalesce(%s, double('NaN'))", columns)
  if (missing == "omit") {
    frame <- sparklyr::invoke(
      frame,
      "filter",
      sprintf("NOT array_contains(array(%s), double('NaN'))", toString(values))
    )
  }
  # A shift and a unit from the first rows keep offsets and overflow out of the sums.
  first <- sparklyr::invoke(frame, "%>%", list("coalesce", 1L), list("limit", 1000L))
  bounds <- matrix(
    spark_row(first, c(sprintf("min(%s)", values), sprintf("max(%s)", values))),
    ncol = 2L
  )
  if (!all(is.finite(bounds))) {
    spark_fail_value(frame, values, names(columns))
  }
  shift <- rowMeans(bounds)
  unit <- 2^round(log2(ifelse(
    bounds[, 2L] > shift,
    bounds[, 2L] - shift,
    abs(shift) + (shift == 0)
  )))
  shifted <- sprintf("(%s - %s) * %s", values, spark_number(shift), spark_number(1 / unit))
  rows <- spark_row_matrix(frame, c("1D", shifted))
  gram <- spark_matrix(sparklyr::invoke(rows, "computeGramianMatrix"))
  if (!all(is.finite(gram))) {
    spark_fail_value(frame, values, names(columns))
  }
  r <- spark_factor(rows, gram)
  # With a first column of ones, R holds the means in its first row and the
  # centred factor below.
  core <- list(
    n = gram[1L, 1L],
    center = cbind(shift, r[1L, -1L] / r[1L, 1L] * unit, deparse.level = 0L),
    factor = r[-1L, -1L, drop = FALSE] * rep(unit, each = nrow(r) - 1L)
  )
  new_moments(checked(core_normalize_summary(new_moments(core, NULL))), names(columns))
}

# MLlib's distributed matrix. Only its Python bridge makes one without a Scala closure.
spark_row_matrix <- function(frame, expressions) {
  connection <- sparklyr::spark_connection(frame)
  static <- function(class, ...) {
    sparklyr::invoke_static(connection, paste0("org.apache.spark.", class), ...)
  }
  frame <- spark_select(frame, c("0L AS id", sprintf("array(%s) AS row", toString(expressions))))
  vectors <- static("ml.functions", "array_to_vector", sparklyr::invoke(frame, "col", "row"))
  frame <- static(
    "mllib.util.MLUtils",
    "convertVectorColumnsFromML",
    sparklyr::invoke(frame, "withColumn", "row", vectors),
    list("row")
  )
  bridge <- sparklyr::invoke_new(connection, "org.apache.spark.mllib.api.python.PythonMLLibAPI")
  indexed <- sparklyr::invoke(bridge, "createIndexedRowMatrix", frame, 0L, length(expressions))
  sparklyr::invoke(indexed, "toRowMatrix")
}

spark_matrix <- function(matrix) {
  matrix(unlist(sparklyr::invoke(matrix, "toArray")), sparklyr::invoke(matrix, "numRows"))
}

# Spark adds up a partition's products one by one, so its Gram matrix is trusted
# only when well conditioned. Otherwise a second pass takes the QR.
spark_factor <- function(rows, gram) {
  norms <- sqrt(diag(gram))
  scaled <- to_correlation(gram)
  diag(scaled) <- 1
  if (min(checked(core_covariance(scaled, 0L))$values) >= 0.01) {
    chol(scaled) * rep(norms, each = length(norms))
  } else {
    spark_matrix(sparklyr::invoke(sparklyr::invoke(rows, "tallSkinnyQR", FALSE), "R"))
  }
}

spark_fail_value <- function(frame, values, names) {
  bad <- sprintf("NOT abs(%s) < double('Infinity')", values)
  frame <- spark_select(
    frame,
    sprintf("if(%s, spark_partition_id(), NULL) AS c%d", bad, seq_along(bad))
  )
  partitions <- spark_row(frame, c(sprintf("min(c%d)", seq_along(bad)), "count(1)"))
  if (partitions[length(partitions)] == 0) {
    fail("value", "{.arg x} has no rows to use.")
  }
  column <- which(!is.na(partitions[seq_along(bad)]))[1L]
  if (is.na(column)) {
    fail("value", "{.arg x} has values too far apart to square.", i = "Change their unit.")
  }
  fail(
    "value",
    "{.arg x} has a missing or infinite value in partition {partitions[column]},
     column {label(column, names)}.",
    i = "Use {.code missing = \"omit\"} to leave out incomplete rows."
  )
}

spark_scores <- function(fit, x, weights, keep) {
  if (!is.null(fit$blueprint) || !is.null(fit$imputation)) {
    fail("argument", "A fit that transforms or imputes columns in R cannot score a Spark table.")
  }
  columns <- spark_columns(x, rownames(weights), nrow(weights), "newdata")
  match_variables(as.character(keep), length(keep), colnames(x), ncol(x), "newdata")
  scaling <- fit_scaling(fit)
  centered <- sprintf(
    "(%s - %s - %s)",
    columns,
    spark_number(scaling$center),
    spark_number(scaling$center_low %||% 0)
  )
  scores <- apply(weights / scaling$scale, 2L, function(w) {
    spark_sum(paste(centered, "*", spark_number(w)))
  })
  expressions <- c(
    if (length(keep) > 0L) spark_name(keep),
    paste(scores, "AS", spark_name(colnames(weights)))
  )
  sparklyr::sdf_register(spark_select(sparklyr::spark_dataframe(x), expressions))
}

# Adds in a balanced tree, since Spark recurses as deep as an expression nests.
spark_sum <- function(terms) {
  if (length(terms) == 1L) {
    return(terms)
  }
  half <- seq_len(length(terms) %/% 2L)
  paste0("(", spark_sum(terms[half]), " + ", spark_sum(terms[-half]), ")")
}
