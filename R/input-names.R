# Where each of the `count` variables `wanted` is among the `have_count` that
# `arg` has: by name if both sides have names, else by position.
match_variables <- function(wanted, count, have, have_count, arg, what = "column", hint = NULL) {
  if (is.null(wanted) || is.null(have)) {
    if (count != have_count) {
      fail("names", "{.arg {arg}} must have {count} {what}{cli::qty(count)}{?s}, not {have_count}.")
    }
    return(seq_len(count))
  }
  if (identical(wanted, have)) {
    return(seq_along(have))
  }
  positions <- match(wanted, have)
  if (anyNA(positions)) {
    lacking <- wanted[is.na(positions)]
    hint <- hint %||% near_name_hint(lacking[1L], setdiff(have, wanted))
    fail_names(lacking, "{.arg {arg}} has no {what} named {names}.", arg, what, hint)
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

fail_names <- function(names, message, arg, what, hint = NULL) {
  names <- list_some(label(seq_along(unique(names)), unique(names)))
  hint <- hint %||% "They are matched by name."
  fail("names", message, i = "{hint}")
}

near_name_hint <- function(name, others) {
  others <- others[!is.na(others) & validEnc(others)]
  if (length(others) == 0L || is.na(name) || !validEnc(name)) {
    return(NULL)
  }
  plain <- function(x) tolower(make.names(trimws(x)))
  distances <- utils::adist(plain(name), plain(others))
  if (min(distances) <= min(2, nchar(name) %/% 4L)) {
    paste0("Did you mean ", label(which.min(distances), others), "?")
  }
}

# Row names, unless they only number the rows.
own_names <- function(names) {
  numbers <- identical(names[1L], "1") && identical(names, as.character(seq_along(names)))
  if (!numbers) names
}

own_row_names <- function(x) {
  if (!is.data.frame(x) || .row_names_info(x) > 0L) {
    own_names(if (is.null(dim(x))) names(x) else rownames(x))
  }
}

column_template <- function(names, count = length(names)) {
  if (count > 0L) matrix(0, count, 0L, dimnames = list(names, NULL))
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
