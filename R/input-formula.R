# Evaluates a formula to `x` (a data frame or matrix of predictors), `y`,
# `na.action`, and the `blueprint` that makes the same columns from new data.
# Factors are expanded only if there is a response.
formula_design <- function(formula, data, subset, na_action, response = FALSE) {
  check_sides(formula, response)
  if (is.matrix(data)) {
    data <- as.data.frame(data)
  }
  plain <- plain_variables(formula, data, response)
  frame <- if (is.null(plain)) {
    evaluate_formula(stats::model.frame(formula, data, na.action = stats::na.pass))
  } else {
    structure(
      unclass(data)[plain$used],
      class = "data.frame",
      row.names = .row_names_info(data, 0L)
    )
  }
  terms <- attr(frame, "terms")
  height <- nrow(frame)
  frame[["(position)"]] <- seq_len(height)
  frame <- keep_rows(frame, evaluate_formula(eval(subset, data, environment(formula))), na_action)
  design <- if (is.null(plain)) {
    expand_terms(detach_terms(terms, data, height), frame, response)
  } else {
    list(x = frame[plain$predictors], y = if (response) frame[[plain$response]])
  }
  c(
    design,
    list(
      na.action = attr(frame, "na.action"),
      row_names = row.names(frame),
      data = data,
      height = height,
      positions = .subset2(frame, "(position)")
    )
  )
}

check_sides <- function(formula, response) {
  if ((length(formula) == 3L) != response) {
    fail("argument", "{.arg formula} must have {if (response) 'a' else 'no'} response.")
  }
}

# A value for each row of the data, cut to the rows that the design kept.
design_rows <- function(values, design) {
  if (length(values) == design$height) values[design$positions] else values
}

design_table <- function(design) {
  table <- as_table(design$x, "data")
  table$row_names <- design$row_names
  mark_table(table)
}

evaluate_formula <- function(expr) {
  failure <- tryCatch(return(expr), error = identity) # nolint: object_usage_linter.
  fail("value", "Cannot evaluate the formula: {conditionMessage(failure)}")
}

# terms() and model.matrix() take seconds on thousands of columns, and copy
# them. A formula that only adds and removes columns of `data` needs neither.
plain_variables <- function(formula, data, response) {
  parts <- if (is.data.frame(data)) signed_names(formula[[length(formula)]])
  if (is.null(parts) || (response && !is.name(formula[[2L]]))) {
    return(NULL)
  }
  outcome <- if (response) as.character(formula[[2L]])
  groups <- as.list(parts$names)
  groups[parts$names == "."] <- list(setdiff(names(data), outcome))
  used <- unique(c(outcome, unlist(groups)))
  predictors <- setdiff(unlist(groups[parts$added]), c(outcome, unlist(groups[!parts$added])))
  if (!all(used %in% names(data)) || is.unsorted(!parts$added)) {
    return(NULL)
  }
  match_variables(used, length(used), names(data), length(data), "data")
  columns <- unclass(data)[predictors]
  vectors <- all(lengths(columns, use.names = FALSE) == nrow(data))
  if (vectors && (!response || all(vapply(columns, is.numeric, TRUE)))) {
    list(used = used, predictors = predictors, response = outcome)
  }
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

keep_rows <- function(frame, subset, na_action) {
  for (j in which(!core_plain_numbers(frame))) {
    frame[[j]] <- plain_numbers(frame[[j]], names(frame)[j])
  }
  if (!is.null(subset)) {
    frame <- frame[subset, , drop = FALSE]
  }
  if (is.null(na_action) || !anyNA(frame)) {
    return(frame)
  }
  na_action <- match.fun(na_action)
  # The core refuses missing values too, and names the cell.
  if (identical(na_action, stats::na.fail)) frame else na_action(frame)
}

# Cuts terms loose from the data, and notes which names new data must supply.
detach_terms <- function(terms, data, height) {
  env <- environment(terms)
  variables <- attr(terms, "predvars")
  is_data <- function(name) name %in% names(data) || NROW(get0(name, env)) == height
  columns <- Filter(is_data, all.vars(variables))
  predictors <- all.vars(attr(stats::delete.response(terms), "predvars"))
  attr(terms, "columns") <- predictors[predictors %in% columns]
  environment(terms) <- slim_environment(variables, env, columns)
  terms
}

expand_terms <- function(terms, frame, response) {
  if (!is.null(attr(terms, "offset"))) {
    fail("argument", "{.arg formula} may not have an offset.")
  }
  if (response && attr(terms, "intercept") == 0L) {
    fail("argument", "{.arg formula} must keep the intercept, since the predictors are centred.")
  }
  if (length(attr(terms, "term.labels")) == 0L) {
    fail("argument", "{.arg formula} has no terms.")
  }
  if (response) {
    frame <- droplevels(frame)
  }
  blueprint <- list(terms = stats::delete.response(terms), expands_factors = response)
  blueprint$xlevels <- if (response) stats::.getXlevels(terms, frame)
  x <- design_matrix(blueprint, frame)
  blueprint$contrasts <- attr(x, "contrasts")
  list(x = x, y = if (response) frame[[1L]], blueprint = blueprint)
}

design_matrix <- function(blueprint, frame, arg = "data") {
  terms <- blueprint$terms
  if (!blueprint$expands_factors) {
    used <- which(rowSums(attr(terms, "factors")) > 0)
    numeric_blocks(unclass(frame)[used], arg)
    for (j in used) {
      if (is.logical(.subset2(frame, j))) frame[[j]] <- frame[[j]] + 0
    }
  }
  attr(terms, "intercept") <- as.integer(blueprint$expands_factors)
  attr(frame, "terms") <- terms
  x <- evaluate_formula(stats::model.matrix(terms, frame, blueprint$contrasts))
  contrasts <- attr(x, "contrasts")
  if (blueprint$expands_factors) {
    x <- x[, -1L, drop = FALSE]
  }
  if (any(startsWith(colnames(x), "`"))) {
    colnames(x) <- unquoted_names(colnames(x), terms)
  }
  attr(x, "contrasts") <- contrasts
  x
}

# A column keeps its own name, without the backticks of the formula.
unquoted_names <- function(names, terms) {
  symbols <- Filter(is.name, as.list(attr(terms, "variables"))[-1L])
  quoted <- match(names, vapply(symbols, deparse1, "", backtick = TRUE))
  ifelse(is.na(quoted), names, vapply(symbols, as.character, "")[quoted])
}

# The columns of a fitted design, made from new data.
apply_blueprint <- function(blueprint, newdata) {
  if (is.null(blueprint)) {
    return(newdata)
  }
  if (is.matrix(newdata)) {
    newdata <- as.data.frame(newdata)
  }
  check_class(newdata, "data.frame", "newdata", "a data frame")
  needed <- attr(blueprint$terms, "columns")
  newdata <- keep_rows(
    newdata[match_variables(needed, 0L, names(newdata), 0L, "newdata")],
    NULL,
    NULL
  )
  frame <- evaluate_formula(stats::model.frame(
    blueprint$terms,
    newdata,
    na.action = stats::na.pass
  ))
  for (name in names(blueprint$xlevels)) {
    frame[[name]] <- known_levels(frame[[name]], blueprint$xlevels[[name]], name)
  }
  evaluate_formula(stats::.checkMFClasses(
    Filter(
      function(class) class %in% c("numeric", "logical"),
      attr(blueprint$terms, "dataClasses")
    ),
    if (blueprint$expands_factors) frame
  ))
  design_matrix(blueprint, frame, "newdata")
}

known_levels <- function(values, levels, name) {
  new <- setdiff(as.character(values[!is.na(values)]), levels)
  if (length(new) > 0L) {
    fail("value", "{.val {name}} in {.arg newdata} has {cli::qty(new)}new level{?s} {.val {new}}.")
  }
  factor(as.character(values), levels)
}
