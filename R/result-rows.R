# The one function that lines rows up with a result. For each row of `data` (a data
# frame, matrix or vector), it gives its row in `values`, or NA if the fit left it out.
align_rows <- function(result, data, arg = "data", values = fit_scores(result)) {
  fit <- result[["pca"]] %||% result
  origin <- fit$blueprint$rows %||% implied_rows(result, values)
  n <- NROW(data)
  theirs <- own_row_names(data)
  # Row numbers that were made up for the scores find only the same numbers.
  if (identical(theirs, rownames(values)) && !is.null(theirs)) {
    return(seq_len(n))
  }
  ours <- if (origin$named) rownames(values)
  in_place <- isTRUE(origin$height == n) || (is.na(origin$height) && n >= max(origin$positions))
  if (!is.null(ours) && !is.null(theirs)) {
    if (!in_place || !identical(theirs[origin$positions], ours)) {
      return(match_rows(ours, theirs, names(result[["na.action"]] %||% fit[["na.action"]]), arg))
    }
  }
  if (in_place) {
    check_row_order(result, data, match(seq_len(n), origin$positions), arg)
  } else if (n == nrow(values) && !is.unsorted(origin$positions)) {
    check_row_order(result, data, seq_len(n), arg)
  } else {
    fail(
      "value",
      "{.arg {arg}} has {n} row{?s}, but the fit was given
       {max(origin$height, nrow(values), na.rm = TRUE)}.",
      i = "Without row names on both sides, they can only be matched by position.",
      i = if (arg == "data") "Pass other rows than the fitted ones as {.arg newdata}."
    )
  }
}

# The data may hold further rows than the fit's, or only some of them, but not both.
match_rows <- function(ours, theirs, dropped, arg) {
  if (all(ours %in% theirs)) {
    match_variables(ours, 0L, theirs, 0L, arg, "row")
  } else {
    match_variables(setdiff(theirs, dropped), 0L, ours, 0L, "fit", "row")
  }
  match(theirs, ours)
}

# Where the rows were, for a result that does not say: one that used them all, or
# one in format 1, which numbered the rows of a formula.
implied_rows <- function(result, values) {
  fit <- result[["pca"]] %||% result
  names <- rownames(values)
  dropped <- result[["na.action"]] %||% fit[["na.action"]]
  if (!is.null((result[["call"]] %||% fit[["call"]])$subset) && !is.null(names)) {
    numbers <- suppressWarnings(as.integer(names))
    positions <- if (anyNA(numbers)) .Machine$integer.max else numbers
    return(list(positions = positions, height = NA, named = TRUE))
  }
  height <- nrow(values) + if (inherits(dropped, "omit")) length(dropped) else 0L
  positions <- if (height > nrow(values)) seq_len(height)[-dropped] else seq_len(height)
  numbered <- identical(names[1L], as.character(positions[1L])) &&
    identical(names, as.character(positions))
  list(positions = positions, height = height, named = !is.null(names) && !numbered)
}

# `added` beside the `newdata` that it was computed from, or lined up with the fitted `data`.
augment_rows <- function(result, added, data, newdata, labels = colnames(added)) {
  force(labels)
  fit <- result[["pca"]] %||% result
  if (!is.null(newdata)) {
    data <- by_observation(newdata, fit, added)
  } else if (!is.null(data)) {
    data <- by_observation(data, fit, added)
    rows <- align_rows(result, data, values = added)
    if (!identical(rows, seq_len(nrow(added)))) added <- added[rows, , drop = FALSE]
  }
  names <- rownames(data) %||% (if (!anyNA(rownames(added))) rownames(added))
  columns <- if (!is.null(data)) as.list(as.data.frame(data))
  columns[intersect(names(columns), c(".rownames", labels))] <- NULL
  new_tibble(c(
    list(.rownames = names %||% as.character(seq_len(nrow(added)))),
    columns,
    stats::setNames(checked(core_columns(added)), labels)
  ))
}

# A data frame or a plain matrix with a row for each observation. Other storage would
# have to be made dense to stand in a table, so only its names are kept.
by_observation <- function(data, fit, added) {
  data <- plain_frame(data)
  if (is.data.frame(data)) {
    as_stored <- identical(names(data), rownames(added)) ||
      (nrow(data) != nrow(added) && ncol(data) == nrow(added))
    if (!as_stored || !identical(fit$blueprint$observations, "columns")) {
      return(data)
    }
  }
  if (is.null(dim(data)) && !inherits(data, "dist")) {
    return(if (nrow(added) == 1L) t(data) else cbind(data))
  }
  table <- open_table(data, "data", blueprint = fit$blueprint)
  if (isS4(data) || table$kind != "dense") {
    return(matrix(0, table$n, 0L, dimnames = list(table$row_names, NULL)))
  }
  data <- unclass(as.matrix(data))
  if (table$transposed) t(data) else data
}
