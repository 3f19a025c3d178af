# The rows of a plot of scores: `scores`, `weights`, `beside` (their metadata), `colour`,
# `shape` and `label`, with the legends' `titles`. `new` holds the same of projected rows.
plotted_rows <- function(axes, data, aesthetics, newdata, grouped) {
  rows <- if (is.null(axes$fit[["x"]]) && is.null(data) && !is.null(newdata)) {
    projected_rows(axes, newdata)
  } else {
    fitted_rows(axes$fit, data)
  }
  titles <- list()
  for (arg in names(Filter(Negate(is.null), aesthetics))) {
    given <- aesthetics[[arg]]
    rows[[arg]] <- row_values_of(rows, given, arg)
    titles[[arg]] <- if (rlang::is_string(given)) given else attr(given, "legend")
  }
  rows$titles <- titles
  if (!rows$projected && !is.null(newdata)) {
    rows$new <- projected_rows(axes, newdata)
    for (arg in names(aesthetics)) {
      given <- aesthetics[[arg]]
      if (isTRUE(given) || (rlang::is_string(given) && given %in% names(rows$new$beside))) {
        rows$new[[arg]] <- row_values_of(rows$new, given, arg)
      }
    }
  }
  share_levels(share_levels(rows, "colour", grouped && is.null(rows$shape)), "shape", TRUE)
}

fitted_rows <- function(fit, data) {
  positions <- function(values, arg) rows_in(fit, values, arg)
  list(
    scores = fit_scores(fit),
    weights = fit[["weights"]],
    beside = if (!is.null(data)) metadata_rows(as_metadata(data, "data"), positions(data, "data")),
    positions = positions,
    projected = FALSE
  )
}

projected_rows <- function(axes, newdata) {
  scores <- axes$project(newdata)
  if (!is.matrix(scores)) {
    fail_argument(newdata, "newdata", "rows in memory")
  }
  has_metadata <- is.data.frame(newdata) && is.null(axes$fit$blueprint$observations)
  list(
    scores = scores,
    beside = if (has_metadata) metadata_rows(newdata),
    positions = function(values, arg) rows_in(list(x = scores), values, arg),
    projected = TRUE
  )
}

# What `colour`, `shape` or `label` stands for: a value for each row.
row_values_of <- function(rows, given, arg) {
  if (arg == "label" && is_flag(given)) {
    return(if (given) labels_or_positions(rows$scores))
  }
  if (rlang::is_string(given)) {
    return(named_column(rows, given, arg))
  }
  if (!is.null(dim(given)) || !is.atomic(given) && !inherits(given, "POSIXlt")) {
    fail_argument(given, arg, "the name of a column of `data`, or a value for each row")
  }
  plain_column(given, arg)[rows$positions(given, attr(given, "arg") %||% arg)]
}

named_column <- function(rows, name, arg) {
  if (name %in% names(rows$beside)) {
    return(rows$beside[[name]])
  }
  if (name %in% colnames(rows$scores)) {
    return(rows$scores[, name])
  }
  if (is.null(rows$beside)) {
    fail("argument", "{.arg {arg}} names the column {quoted(name)}, but there is no {.arg data}.")
  }
  fail(
    "names",
    "{.arg data} has no column named {quoted(name)}, which {.arg {arg}} asks for.",
    i = "It has {list_some(label(seq_along(rows$beside), names(rows$beside)))}."
  )
}

# Makes an aesthetic a factor with the same levels in the fitted and the new rows. Numbers
# stay numbers, unless they are `codes` and few. New rows that lack it get a level of their own.
share_levels <- function(rows, arg, codes) {
  old <- rows[[arg]]
  if (is.null(old)) {
    return(rows)
  }
  count <- length(unique(old))
  if (arg == "shape" && count > length(symbols) - !is.null(rows$new)) {
    fail(
      "value",
      "{.arg shape} has {count} values, too many to tell apart.",
      i = "Show them by {.arg colour}."
    )
  }
  if (!is_categorical(old) && any(is.finite(old)) && !(codes && count <= length(symbols))) {
    return(rows)
  }
  text <- function(values) replace(as.character(values), is.na(values), "Missing")
  new <- if (!is.null(rows$new)) text(rows$new[[arg]] %||% rep("New", nrow(rows$new$scores)))
  levels <- unique(c(text(sort(unique(old), na.last = TRUE)), sort(new)))
  rows[[arg]] <- factor(text(old), levels)
  if (!is.null(new)) {
    rows$new[[arg]] <- factor(new, levels)
  }
  rows
}

# Tells projected rows from fitted ones by whichever of shape and colour is free.
mark_new_rows <- function(rows) {
  if (is.null(rows$new)) {
    return(rows)
  }
  rows$ringed <- !is.null(rows$shape)
  origin <- function(part, level) factor(rep(level, nrow(part$scores)), c("Fitted", "New"))
  if (is.null(rows$colour) && !rows$ringed) {
    rows$colours <- inks[c("grey", "red")]
    rows$colour <- origin(rows, "Fitted")
    rows$new$colour <- origin(rows$new, "New")
  }
  if (!rows$ringed) {
    rows$shape <- origin(rows, "Fitted")
    rows$new$shape <- origin(rows$new, "New")
  }
  rows
}
