# Scores of a Spark table, as a lazy table. A row travels as one array, so that the
# SQL grows with the number of columns and components, not with their product.

spark_scores <- function(fit, x, weights, keep) {
  rows <- spark_standardized(fit, x, keep)
  rows <- spark_add(rows, "t", spark_product("z", weights))
  spark_result(rows, stats::setNames(spark_elements("t", ncol(weights)), colnames(weights)))
}

# A frame of the kept columns and the array `z`: the centred, scaled row, with NULL for gaps.
spark_standardized <- function(fit, x, keep) {
  if (!is.null(c(fit$blueprint$terms, fit$blueprint$clip, fit$blueprint$missing)) || !is.null(fit$imputation)) {
    fail("argument", "A fit that transforms or imputes columns in R cannot score a Spark table.")
  }
  frame <- spark_frame(x, "newdata")
  columns <- spark_columns(x, rownames(fit$rotation), nrow(fit$rotation), "newdata")
  match_variables(as.character(keep), length(keep), colnames(x), ncol(x), "newdata")
  scaling <- fit_scaling(fit)
  values <- sprintf(
    "(nanvl(%s, NULL) - %s - %s) / %s",
    columns,
    spark_number(scaling$center),
    spark_number(scaling$center_low %||% 0),
    spark_number(scaling$scale)
  )
  kept <- sprintf("k%d", seq_along(keep))
  selected <- c(sprintf("%s AS %s", spark_name(keep), kept), spark_once(spark_array(values), "raw"))
  rows <- list(frame = spark_select(frame, selected), kept = stats::setNames(kept, keep))
  spark_add(
    rows,
    "z",
    "if(array_max(raw) = double('Infinity') OR array_min(raw) = double('-Infinity'),
        raise_error('`newdata` has an infinite value.'), raw)"
  )
}

# Spark would copy a plain column's expression into each place that uses it.
spark_once <- function(expression, name) sprintf("explode(array(%s)) AS %s", expression, name)

spark_add <- function(rows, name, expression) {
  rows$frame <- spark_select(rows$frame, c("*", spark_once(expression, name)))
  rows
}

spark_elements <- function(array, count) sprintf("%s[%d]", array, seq_len(count) - 1L)

spark_result <- function(rows, columns) {
  columns <- c(rows$kept, columns)
  sparklyr::sdf_register(spark_select(rows$frame, paste(columns, "AS", spark_name(names(columns)))))
}

# The array `row` times a matrix. Spark compiles a sum that is written out, but only while
# it is short. A longer one is a loop over constants, each column one literal.
spark_product <- function(row, matrix) {
  if (length(matrix) <= 500L) {
    elements <- spark_elements(row, nrow(matrix))
    sums <- apply(matrix, 2L, function(w) spark_sum(paste(elements, "*", spark_number(w))))
    return(spark_array(sums))
  }
  texts <- apply(matrix, 2L, function(w) paste(sprintf("%.17g", w), collapse = ","))
  sprintf(
    "transform(%s, w -> aggregate(zip_with(%s, w, (a, b) -> a * b), 0D, (s, a) -> s + a))",
    spark_array(sprintf("CAST(split('%s', ',') AS array<double>)", texts)),
    row
  )
}

# Adds in a balanced tree, since Spark recurses as deep as an expression nests.
spark_sum <- function(terms) {
  if (length(terms) == 1L) {
    return(terms)
  }
  half <- seq_len(length(terms) %/% 2L)
  paste0("(", spark_sum(terms[half]), " + ", spark_sum(terms[-half]), ")")
}
