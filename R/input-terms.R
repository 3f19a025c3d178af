# Variables that a formula computes, by model.frame() and model.matrix(). Factors are
# expanded only if there is a response.
computed_rows <- function(table, design, subset, values, gaps, uses) {
  wants_response <- isTRUE(uses$response)
  formula <- design$formula
  columns <- formula_columns(all.vars(formula), design$data, table)
  frame <- model_frame(formula, columns, table)
  # A transformation would hide a row of totals.
  numbers <- Filter(function(x) is.numeric(x) && length(x) == table$n, columns)
  if (is.null(subset) && length(numbers) > 1L) {
    shape <- c(table$n, length(numbers))
    raw <- new_table("dense", numbers, shape, list(table$row_names, NULL), "data")
    check_meant_as_rows(raw, design$data)
  }
  terms <- attr(frame, "terms")
  environment(terms) <- environment(formula)
  if (wants_response) {
    values$response <- frame[[1L]]
  }
  table[c("n", "row_names")] <- list(nrow(frame), if (nrow(frame) == table$n) table$row_names)
  input <- new_rows_input(table, evaluate_by_row(subset, design, table), values)
  if (input$is_subset) {
    frame <- frame[input$positions, , drop = FALSE]
  }
  # Rows go first, since a level that only they had must go with them.
  usable <- usable_frame_rows(frame, input$values, gaps)
  if (!all(usable)) {
    check_rows_left(usable, count_gaps(c(frame, input$values)), "data")
    input <- keep_input_rows(input, which(usable))
    frame <- frame[usable, , drop = FALSE]
  }
  expanded <- expand_terms(detach_terms(terms, columns, table$n), frame, wants_response, uses)
  input$blueprint <- c(expanded$blueprint, describe_columns(columns))
  input$blueprint$response <- if (wants_response) formula[[2L]]
  input$table <- as_table(expanded$x, "data")
  input$table["row_names"] <- list(table$row_names[input$positions])
  input
}

model_frame <- function(formula, columns, table) {
  env <- environment(formula)
  environment(formula) <- plain_environment(formula, env, c(names(columns), "."))
  evaluate_formula(withCallingHandlers(
    frame_of(formula, columns),
    error = function(error) {
      is_data <- function(name) !is.function(get0(name, env) %||% identity)
      lacking <- Filter(Negate(is_data), setdiff(all.vars(formula), c(".", names(columns))))
      if (length(lacking) > 0L) find_columns(lacking, table)
    }
  ))
}

# Given a plain list, model.frame() would spend most of its time making a data frame of it.
frame_of <- function(formula, columns) {
  if (length(unique(vapply(columns, NROW, 1L))) == 1L) {
    columns <- `class<-`(new_tibble(columns), "data.frame")
  }
  stats::model.frame(formula, columns, na.action = stats::na.pass)
}

usable_frame_rows <- function(frame, values, gaps) {
  if (gaps$omits) {
    return(complete_values(c(frame, values), nrow(frame)))
  }
  if (is.null(gaps$custom) || !anyNA(frame)) {
    return(TRUE)
  }
  frame[["(position)"]] <- seq_len(nrow(frame))
  seq_len(nrow(frame)) %in% gaps$custom(frame)[["(position)"]]
}

# What new data must share with the old before the formula sees them: the `levels`
# of factors, and the columns of `matrices`.
describe_columns <- function(columns) {
  list(
    levels = lapply(Filter(is.factor, columns), levels),
    matrices = lapply(Filter(is.matrix, columns), function(x) column_template(colnames(x), ncol(x)))
  )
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

expand_terms <- function(terms, frame, response, uses) {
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
    # droplevels() also drops contrasts, which hold as long as every level occurs.
    unused <- vapply(frame, function(x) is.factor(x) && any(tabulate(x, nlevels(x)) == 0L), TRUE)
    frame[unused] <- lapply(frame[unused], droplevels)
  }
  blueprint <- list(terms = stats::delete.response(terms), expands_factors = response)
  blueprint$xlevels <- if (response) {
    stats::.getXlevels(terms, frame)
  } else {
    term_levels(terms, frame, uses$is_category)
  }
  x <- design_matrix(blueprint, frame)
  blueprint$contrasts <- attr(x, "contrasts")
  list(x = x, blueprint = blueprint)
}

design_matrix <- function(blueprint, frame, arg = "data") {
  terms <- blueprint$terms
  if (!blueprint$expands_factors) {
    frame <- code_levels(frame, blueprint$xlevels)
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
