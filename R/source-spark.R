# Spark tables are summarised by the JVM's own linear algebra. Handing the rows
# to R on the executors takes longer than that whole computation.

#' @export
summarize_source.tbl_spark <- function(x, table, missing, weights, responses) {
  if (!is.null(weights) && !is.character(weights)) {
    fail_argument(weights, "weights", "the name of a column, since Spark's rows have no order")
  }
  spark_moments(x, table$names, missing, weights, responses)
}

spark_moments <- function(x, names, missing, weights, responses) {
  rows <- spark_values(x, names, missing, weights, responses)
  # A shift and a unit from the first rows keep offsets and overflow out of the sums.
  first <- sparklyr::invoke(rows$frame, "%>%", list("coalesce", 1L), list("limit", 1000L))
  rows <- c(rows, spark_location(first, rows$values, rows))
  # Each term is a value times the root of the weight.
  rows$unit[-1L] <- rows$unit[-1L] * rows$unit[1L]
  if (!is.null(weights)) {
    totals <- spark_row(rows$frame, c("count(1)", "sum(w * w)"))
    rows$count <- totals[1L]
  }
  # The split cross-product has four times the terms, which in wide data cost more than a QR.
  factor <- if (length(rows$names) <= 1000L) spark_cholesky(rows) else spark_qr(rows)
  # With a first column of ones, R holds the means in its first row and the
  # centred factor below.
  r <- factor$r * rep(factor$unit, each = nrow(factor$r))
  means <- r[1L, -1L] / r[1L, 1L]
  core <- list(
    n = factor$count,
    center = if (missing == "mean") {
      cbind(rows$origin, factor$shift + means)
    } else {
      cbind(factor$shift, means)
    },
    factor = r[-1L, -1L, drop = FALSE]
  )
  if (!is.null(weights)) {
    core[c("weight", "weight_squares")] <- list(r[1L, 1L]^2, totals[2L])
  }
  new_moments(checked(core_normalize_summary(new_moments(core, NULL))), rows$names)
}

# A frame of doubles, with NaN for what is missing: the `values`, and `weight` if there is one.
spark_values <- function(x, names, missing, weights, responses) {
  frame <- spark_frame(x, "x")
  check_size(length(names))
  types <- sparklyr::sdf_schema(x)
  columns <- c(spark_doubles(types, names, "x"), spark_doubles(types, weights, "x"))
  values <- paste0("v", seq_along(names))
  weight <- if (!is.null(weights)) "w"
  selected <- sprintf("coalesce(%s, double('NaN')) AS %s", columns, c(values, weight))
  frame <- spark_select(frame, selected)
  needed <- switch(
    missing,
    omit = c(values, weight),
    mean = c(utils::tail(values, responses), weight)
  )
  conditions <- c(
    sprintf("%s <> 0", weight),
    if (length(needed) > 0L) sprintf("NOT array_contains(%s, double('NaN'))", spark_array(needed))
  )
  if (length(conditions) > 0L) {
    frame <- sparklyr::invoke(frame, "filter", paste(conditions, collapse = " AND "))
  }
  rows <- list(frame = frame, values = values, weight = weight, names = names)
  if (missing == "mean") spark_fill(rows) else rows
}

binary_unit <- function(size) 2^round(log2(size))

# A `shift` for each value, and a `unit` for the root of the weight and for each value.
spark_location <- function(frame, values, rows) {
  columns <- c(sprintf("sqrt(%s)", rows$weight %||% "1D"), values)
  statistics <- sprintf("%s(%s)", rep(c("min", "avg", "max"), each = length(columns)), columns)
  found <- matrix(spark_row(frame, statistics), ncol = 3L)
  if (!all(is.finite(found))) {
    spark_fail_value(rows, values)
  }
  # A constant column must become exactly zero.
  shift <- c(0, pmin(pmax(found[-1L, 2L], found[-1L, 1L]), found[-1L, 3L]))
  reach <- pmax(found[, 3L] - shift, shift - found[, 1L])
  list(shift = shift[-1L], unit = binary_unit(ifelse(reach > 0, reach, abs(shift) + (shift == 0))))
}

# Takes an `origin` from each column, and fills its gaps with the mean of what is left.
spark_fill <- function(rows) {
  observed <- sprintf("nanvl(%s, NULL)", rows$values)
  place <- spark_location(rows$frame, observed, rows)
  weight <- sprintf("%s * %s", rows$weight %||% "1D", spark_number(place$unit[1L]^-2))
  centered <- sprintf("(%s - %s)", observed, spark_number(place$shift))
  terms <- sprintf("%s * %s * %s", centered, spark_number(1 / place$unit[-1L]), weight)
  present <- sprintf("if(isnan(%s), 0D, %s)", rows$values, weight)
  sums <- spark_row(rows$frame, sprintf("sum(%s)", c(spark_split(terms), present)))
  sums <- matrix(sums, ncol = 3L)
  means <- (sums[, 1L] + sums[, 2L]) / sums[, 3L] * place$unit[-1L]
  filled <- sprintf("coalesce(%s, %s) AS %s", centered, spark_number(means), rows$values)
  rows$frame <- spark_select(rows$frame, c(filled, rows$weight))
  c(rows, list(origin = place$shift))
}

# Spark adds a partition's terms one by one, and repeated values round the same way
# each time. So a term of order one is split into a high part, a multiple of 2^-14
# whose products add up exactly, and a low part too small for its rounding to matter.
spark_split <- function(terms) {
  high <- sprintf("rint((%s) * 16384D) * %s", terms, spark_number(2^-14))
  c(high, sprintf("(%s) - %s", terms, high))
}

# The rows sqrt(w) (1, x - shift) in their units, as a frame of the columns t1, t2...
spark_terms <- function(rows) {
  terms <- c("1D", sprintf("(%s - %s)", rows$values, spark_number(rows$shift)))
  terms <- paste(terms, "*", spark_number(1 / rows$unit))
  if (!is.null(rows$weight)) {
    terms <- paste(terms, "* sqrt(w)")
  }
  names <- paste0("t", seq_along(terms))
  list(frame = spark_select(rows$frame, paste(terms, "AS", names)), names = names)
}

# The cross-product of the terms, and whether it has all its digits.
spark_gram <- function(rows) {
  terms <- spark_terms(rows)
  split <- spark_row_matrix(terms$frame, spark_split(terms$names))
  blocks <- spark_matrix(sparklyr::invoke(split, "computeGramianMatrix"))
  if (!all(is.finite(blocks))) {
    spark_fail_value(rows)
  }
  high <- seq_along(terms$names)
  gram <- blocks[high, high] + (blocks[high, -high] + blocks[-high, high] + blocks[-high, -high])
  n <- if (is.null(rows$weight)) gram[1L, 1L] else rows$count
  squares <- diag(gram)
  exact <- squares <= max(4 * n, 2^24) & diag(blocks)[-high] <= 2^-16 * squares
  centered <- gram[1L, -1L]^2 <= 0.5 * squares[1L] * squares[-1L]
  list(gram = gram, n = n, trusted = all(exact, centered))
}

# The rows with their factor `r`: Cholesky's while it is well conditioned, else Householder's.
spark_cholesky <- function(rows) {
  pass <- spark_gram(rows)
  if (!pass$trusted) {
    # The first rows were unlike the rest.
    rows <- spark_relocate(rows, pass)
    pass <- spark_gram(rows)
  }
  rows$count <- pass$n
  scaled <- to_correlation(pass$gram)
  diag(scaled) <- 1
  if (!pass$trusted || min(checked(core_covariance(scaled, 0L))$values) < 1e-3) {
    return(spark_qr(rows))
  }
  c(rows, list(r = chol(scaled) * rep(sqrt(diag(pass$gram)), each = nrow(scaled))))
}

spark_relocate <- function(rows, pass) {
  gram <- pass$gram
  means <- c(0, gram[1L, -1L] / gram[1L, 1L])
  spread <- sqrt(pmax(diag(gram) - means^2 * gram[1L, 1L], 2^-40 * diag(gram)) / pass$n)
  rows$shift <- rows$shift + (means * rows$unit / rows$unit[1L])[-1L]
  rows$unit <- rows$unit * binary_unit(ifelse(spread > 0, spread, 1))
  rows
}

# A partition is factored whole, by plain sums, so it must be short.
spark_qr <- function(rows) {
  terms <- spark_terms(rows)
  p <- length(terms$names)
  rows$count <- rows$count %||% spark_row(rows$frame, "count(1)")
  parts <- ceiling(rows$count / min(2^13, max(2^22 / p, p)))
  frame <- sparklyr::invoke(terms$frame, "repartition", as.integer(parts))
  qr <- sparklyr::invoke(spark_row_matrix(frame, terms$names), "tallSkinnyQR", FALSE)
  r <- spark_matrix(sparklyr::invoke(qr, "R"))
  if (!all(is.finite(r))) {
    spark_fail_value(rows)
  }
  c(rows, list(r = r))
}

# Finds out why a sum of the `values` is not finite.
spark_fail_value <- function(rows, values = rows$values) {
  bad <- c(
    sprintf("NOT abs(%s) < double('Infinity')", values),
    sprintf("NOT (%s > 0 AND w < double('Infinity'))", rows$weight)
  )
  frame <- spark_select(
    rows$frame,
    c(sprintf("if(%s, spark_partition_id(), NULL) AS b%d", bad, seq_along(bad)), rows$values)
  )
  found <- spark_row(frame, c(sprintf("min(b%d)", seq_along(bad)), sprintf("count(%s)", values)))
  partitions <- found[seq_along(bad)]
  counts <- found[-seq_along(bad)]
  column <- which(!is.na(partitions))[1L]
  if (all(counts == 0)) {
    fail("value", "{.arg x} has no rows to use.")
  } else if (any(counts == 0)) {
    checked(new_failure("unobserved", which.min(counts)), list(names = rows$names, arg = "x"))
  } else if (is.na(column)) {
    fail("value", "{.arg x} has values too far apart to square.", i = "Change their unit.")
  } else if (column > length(values)) {
    fail(
      "value",
      "{.arg weights} has a negative, missing or infinite value in partition {partitions[column]}."
    )
  }
  fail(
    "value",
    "{.arg x} has a missing or infinite value in partition {partitions[column]},
     column {label(column, rows$names)}.",
    i = "Use {.code missing = \"omit\"} to leave out incomplete rows."
  )
}
