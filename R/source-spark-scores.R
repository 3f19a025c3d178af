# Scores of a Spark table, as a lazy table. A row travels as one array, so that the
# SQL grows with the number of columns and components, not with their product.

#' @export
score_source.tbl_spark <- function(x, fit, compute, keep, ..., .plan) {
  if (is.null(.plan$finish)) {
    fail("argument", "This cannot be computed in Spark.", i = "Collect the rows first.")
  }
  spark_scores(fit, x, .plan$weights, keep, .plan$finish, ...)
}

# `finish(rows, products)` makes the table. It is given the SQL for each product of the
# standardised row with a column of `weights`, which are also in the array `t`.
spark_scores <- function(fit, x, weights, keep, finish, ..., missing = NULL, absent = "fail") {
  check_no_dots(...)
  frame <- spark_frame(x, "newdata")
  spark_check_fit(fit)
  schema <- sparklyr::sdf_schema(x)
  match_variables(as.character(keep), length(keep), names(schema), length(schema), "newdata")
  header <- new_table("source", NULL, c(NA, length(schema)), list(NULL, names(schema)), "newdata")
  header <- find_variables(header, fit, check_choice(absent, c("fail", "mean"), "absent") == "mean")
  missing <- spark_treatment(fit, missing)
  values <- spark_standardized(fit, spark_doubles(schema, header$names, "newdata"), header, missing)
  kept <- sprintf("k%d", seq_along(keep))
  selected <- c(sprintf("%s AS %s", spark_name(keep), kept), spark_once(spark_array(values), "raw"))
  rows <- list(
    frame = spark_select(frame, selected),
    kept = stats::setNames(kept, keep),
    present = header$present
  )
  rows <- spark_add(rows, "z", spark_checked("raw", missing, fit_scaling(fit)$clip))
  finish(spark_add(rows, "t", spark_product("z", weights)), spark_elements("t", ncol(weights)))
}

# Only these parts of a blueprint have a counterpart here.
spark_check_fit <- function(fit) {
  places <- c("width", "columns", "names", "observations", "assay", "rows")
  if (!all(names(fit$blueprint) %in% c(places, "clip", "missing", "means"))) {
    fail(
      "argument",
      "A fit that computes or recodes its variables in R cannot score a Spark table.",
      i = "Make those columns in the query, and fit them as they are."
    )
  }
}

spark_treatment <- function(fit, missing) {
  missing <- gap_treatment(fit, missing)
  if (!missing %in% c("fail", "omit", "mean")) {
    fail(
      "argument",
      "Imputing solves a system for each row, which is not done in Spark.",
      i = "Use {.code missing = \"mean\"}, or {.code missing = \"omit\"} for missing scores."
    )
  }
  missing
}

# Each of the fit's variables, centred and scaled, with NULL for a gap that stays one.
spark_standardized <- function(fit, columns, header, missing) {
  scaling <- fit_scaling(fit)
  present <- header$present %||% TRUE
  values <- rep("double(NULL)", nrow(fit$rotation))
  values[present] <- sprintf("nanvl(%s, NULL)", columns)
  values <- sprintf(
    "(%s - %s - %s) / %s",
    values,
    spark_number(scaling$center),
    spark_number(scaling$center_low %||% 0),
    spark_number(scaling$scale)
  )
  filled <- replace(rep(TRUE, length(values)), present, missing == "mean")
  if (any(filled)) {
    means <- spark_number((fit_means(fit) - scaling$center) / scaling$scale)
    values[filled] <- sprintf("coalesce(%s, %s)", values, means)[filled]
  }
  values
}

# A lazy table can refuse a value only when it is computed.
spark_checked <- function(row, missing, clip) {
  refuse <- function(value, condition, what) {
    sprintf("if(%s, raise_error('`newdata` has %s value.'), %s)", condition, what, value)
  }
  value <- row
  if (!is.null(clip) && is.finite(clip)) {
    cap <- spark_number(clip)
    value <- sprintf("transform(%s, v -> if(abs(v) > %s, sign(v) * %s, v))", row, cap, cap)
  }
  if (missing == "fail") {
    value <- refuse(value, sprintf("exists(%s, v -> v IS NULL)", row), "a missing")
  }
  largest <- sprintf("greatest(array_max(%s), -array_min(%s))", row, row)
  refuse(value, paste(largest, "= double('Infinity')"), "an infinite")
}

# The finishes: of scores or fitted values, of a regression, and of pca_outliers().
spark_shifted <- function(names, shifts = 0) {
  function(rows, products) {
    spark_result(rows, stats::setNames(paste(products, "+", spark_number(shifts)), names))
  }
}

spark_fitted <- function(fit, interval, multiplier, weights) {
  function(rows, products) {
    value <- paste(products[1L], "+", spark_number(fit$intercept))
    if (interval == "none") {
      return(spark_result(rows, c(fit = value)))
    }
    if (!is.null(weights) && !(is_number(weights) && weights > 0)) {
      fail_argument(weights, "weights", "one positive number, since Spark's rows have no order")
    }
    # As in leverage().
    center <- drop(score_center(fit) %*% fit$root)
    least <- 1 / total_weight(fit) + if (interval == "prediction") 1 / (weights %||% 1) else 0
    squares <- sprintf("pow(%s - %s, 2)", products[-1L], spark_number(center))
    variance <- spark_sum(c(spark_number(least), squares))
    margin <- sprintf("%s * sqrt(%s)", spark_number(multiplier), variance)
    bounds <- stats::setNames(paste(value, c("-", "+"), margin), c("lwr", "upr"))
    spark_result(rows, c(fit = value, bounds))
  }
}

# T2 is the squared length of the scores times `whitening`, and Q that of the row less
# the scores times t(`directions`).
spark_outliers <- function(whitening, directions, limits) {
  function(rows, products) {
    if (!is.null(rows$present)) {
      fail_absent_distance()
    }
    squares <- function(array) sprintf("aggregate(%s, 0D, (s, v) -> s + v * v)", array)
    left <- sprintf("zip_with(z, %s, (u, v) -> u - v)", spark_product("t", t(directions)))
    rows <- spark_add(rows, "t2", squares(spark_product("t", whitening)))
    rows <- spark_add(rows, "q", squares(left))
    limits <- spark_number(c(limits[["t2"]], limits[["q"]]))
    spark_result(rows, c(
      t2 = "t2",
      q = "q",
      t2_limit = limits[1L],
      q_limit = limits[2L],
      outlier = sprintf("t2 > %s OR q > %s", limits[1L], limits[2L])
    ))
  }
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
