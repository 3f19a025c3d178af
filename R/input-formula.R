# The table of a formula's data. Loose variables have none until they are evaluated.
open_design <- function(design, observations, assay) {
  data <- design$data
  loose <- is.null(data) || is.environment(data) || is_plain_list(data)
  if (loose && !is_covariance_list(data) && !is_source(data)) {
    return(open_table(data.frame(), "data", observations, assay))
  }
  with_formula_names(open_table(data, "data", observations, assay))
}

# As in model.frame(), a formula knows the columns of a matrix without names as V1, V2, ...
with_formula_names <- function(table) {
  if (is.null(table$names) && !isTRUE(table$summarized)) {
    table$names <- component_names(table$p, "V")
  }
  table
}

evaluate_formula <- function(expr) {
  failure <- tryCatch(return(expr), error = identity) # nolint: object_usage_linter.
  if (inherits(failure, "loadstone_error")) {
    stop(failure)
  }
  fail("value", "Cannot evaluate the formula: {conditionMessage(failure)}")
}

# The value of an argument such as `weights`. With a formula, the data come first.
evaluate_by_row <- function(quosure, design, table) {
  if (is.null(quosure)) {
    return(NULL)
  }
  if (is.null(design$formula)) {
    return(rlang::eval_tidy(quosure))
  }
  expr <- rlang::quo_squash(quosure)
  columns <- formula_columns(all.vars(expr), design$data, table)
  env <- plain_environment(expr, rlang::quo_get_env(quosure), names(columns))
  tryCatch(
    eval(expr, columns, if (identical(env, emptyenv())) baseenv() else env),
    error = function(error) {
      fail("value", "Cannot evaluate {.code {deparse1(expr)}}: {conditionMessage(error)}")
    }
  )
}

# Those of the named variables that the data have, as plain vectors. "." is all.
formula_columns <- function(names, data, table) {
  if (is.data.frame(data) && !table$transposed || is.environment(data) || is_plain_list(data)) {
    used <- if ("." %in% names) TRUE else names(data) %in% names
    columns <- if (is.environment(data)) mget(names(data)[used], data) else unclass(data)[used]
    if (anyDuplicated(names(columns))) {
      match_variables(unique(names(columns)), 0L, names(columns), 0L, table$arg)
    }
    return(plain_columns(columns))
  }
  used <- if ("." %in% names) seq_len(table$p) else which(table$names %in% names)
  if (length(used) == 0L) list() else as.list(as.data.frame(column_values(table, used)))
}

is_plain_list <- function(x) is.list(x) && !is.object(x)

# `env`, but with plain numbers for the classed vectors that `expr` would find in it.
plain_environment <- function(expr, env, masked) {
  found <- mget(setdiff(all.vars(expr), masked), env, ifnotfound = list(NULL), inherits = TRUE)
  classed <- Filter(function(x) is.object(x) && is.atomic(x), found)
  if (length(classed) == 0L) env else list2env(plain_columns(classed), parent = env)
}

# terms() and model.matrix() take seconds on thousands of columns, and copy
# them. A formula that only adds and removes columns of the data needs neither.
plain_variables <- function(design, table, wants_response, reserved) {
  formula <- design$formula
  if ((length(formula) == 3L) != wants_response) {
    fail("argument", "{.arg formula} must have {if (wants_response) 'a' else 'no'} response.")
  }
  parts <- signed_names(formula[[length(formula)]])
  outcome <- if (wants_response) response_names(formula[[2L]]) else character()
  if (is.null(parts) || is.null(outcome) || is.unsorted(!parts$added)) {
    return(NULL)
  }
  named <- unique(c(outcome, parts$names[parts$names != "."]))
  if (!isTRUE(table$summarized) && !are_plain_columns(named, design$data, table)) {
    return(NULL)
  }
  positions <- if (length(named) > 0L) find_columns(named, table)
  groups <- as.list(positions[match(parts$names, named)] %||% parts$added)
  groups[parts$names == "."] <- list(setdiff(seq_len(table$p), reserved))
  response <- positions[match(outcome, named)]
  removed <- unlist(groups[!parts$added])
  columns <- setdiff(unlist(groups[parts$added]), c(response, removed))
  # Only model.matrix() can expand the factors of a regression.
  if (wants_response && is.data.frame(design$data) && !table$transposed) {
    if (!all(vapply(unclass(design$data)[c(columns, response)], is.numeric, TRUE))) {
      return(NULL)
    }
  }
  list(columns = columns, response = if (wants_response) response, removed = removed)
}

are_plain_columns <- function(names, data, table) {
  !is.null(data) && all(table$widths == 1L) && all(names %in% table$names) && !is_plain_list(data)
}

# The names in `y` or in `cbind(y, z)`; NULL for any other expression.
response_names <- function(expr) {
  parts <- if (rlang::is_call(expr, "cbind")) as.list(expr)[-1L] else list(expr)
  if (is.null(names(parts)) && all(vapply(parts, is.name, TRUE))) vapply(parts, as.character, "")
}

# The names in `a + b - c` and whether each is added; NULL for any other expression.
signed_names <- function(expr) {
  names <- character()
  added <- logical()
  while (is.call(expr) && length(expr) == 3L && is.name(expr[[3L]])) {
    adds <- identical(expr[[1L]], quote(`+`))
    if (!adds && !identical(expr[[1L]], quote(`-`))) {
      break
    }
    names[length(names) + 1L] <- as.character(expr[[3L]])
    added[length(added) + 1L] <- adds
    expr <- expr[[2L]]
  }
  if (is.name(expr)) list(names = rev(c(names, as.character(expr))), added = rev(c(added, TRUE)))
}
