# Where each of the `count` variables `wanted` is among the `have_count` that
# `arg` has: by name if both sides have names, else by position.
match_variables <- function(wanted, count, have, have_count, arg, what = "column") {
  if (is.null(wanted) || is.null(have)) {
    if (count != have_count) {
      fail("names", "{.arg {arg}} must have {count} {what}{cli::qty(count)}{?s}, not {have_count}.")
    }
    return(seq_len(count))
  }
  positions <- match(wanted, have)
  if (anyNA(positions)) {
    fail_names(wanted[is.na(positions)], "{.arg {arg}} has no {what} named {names}.", arg, what)
  }
  if (anyDuplicated.default(wanted) || anyDuplicated.default(have)) {
    twice <- c(wanted[duplicated(wanted)], intersect(have[duplicated(have)], wanted))
    if (length(twice) > 0L) {
      fail_names(
        twice,
        "Cannot match the {what}s of {.arg {arg}}: the name {names} is duplicated.",
        arg,
        what
      )
    }
  }
  positions
}

fail_names <- function(names, message, arg, what) {
  names <- list_some(label(seq_along(unique(names)), unique(names)))
  fail("names", message, i = "They are matched by name.")
}

list_some <- function(labels, most = 10L) {
  rest <- if (length(labels) > most) paste(" and", length(labels) - most, "more")
  paste0(toString(utils::head(labels, most)), rest)
}

# A finite number for each variable, in the variables' order.
per_variable <- function(values, names, count, arg, expected = "a numeric vector") {
  if (!is.numeric(values)) {
    fail_argument(values, arg, expected)
  }
  positions <- match_variables(names, count, names(values), length(values), arg, "value")
  values <- as.double(values)[positions]
  if (!all(is.finite(values))) {
    fail(
      "value",
      "{.arg {arg}} is not finite for column {label(which.min(is.finite(values)), names)}."
    )
  }
  names(values) <- names
  values
}

component_names <- function(k, prefix = "PC") sprintf("%s%d", prefix, seq_len(k))
