# The input for data whose rows are at hand; see as_input().
rows_input <- function(table, design, given, gaps, uses) {
  input <- if (is.null(design$formula) && is.null(given$variables) && length(uses) == 0L) {
    new_rows_input(table, NULL, list(), use_columns(table))
  } else {
    chosen_rows(table, design, given, gaps, uses)
  }
  check_meant_as_rows(input$table, design$data)
  # As in a model frame, rows without names go by their numbers.
  numbers_rows <- !is.null(design$formula)
  input <- drop_unusable(input, gaps, numbers_rows)
  input$missing <- gaps$missing
  input$table$missing_advice <- "Choose a treatment with `missing`: omit, mean, pairwise or impute."
  if (numbers_rows && is.null(input$table$row_names)) {
    input$table$row_names <- as.character(input$positions)
  }
  if (!is.null(input$values$weights)) {
    # The weights of a summary must merge with others', and a regression's set its sigma.
    is_part <- identical(uses$min_rows, 0L)
    relative <- !is_part && is.null(uses$response)
    input$table$weights <- check_weights(input$values$weights, input$table, 2L * !is_part, relative)
  }
  if (!is.null(uses$response)) {
    input$response <- response_table(input$values$response, input$table, design$formula)
  }
  input
}

chosen_rows <- function(table, design, given, gaps, uses) {
  values <- list()
  # A string may name the column that holds the values, which is then no variable.
  reserved <- NULL
  for (name in names(uses$by_row)) {
    column <- values[[name]] <- evaluate_by_row(uses$by_row[[name]], design, table)
    if (rlang::is_string(column) && (name == "weights" || column %in% table$names)) {
      reserved <- c(reserved, find_columns(column, table))
      values[[name]] <- formula_columns(column, design$data, table)[[1L]]
    }
  }
  if (!isTRUE(uses$response)) {
    values$response <- uses$response
  }
  if (is.character(values$response) && !is.null(table$names) && length(values$response) < table$n) {
    responses <- find_columns(values$response, table)
    values$response <- column_values(table, responses)
    reserved <- c(reserved, responses)
  }
  choice <- if (is.null(gaps$custom)) {
    choose_variables(table, design, given$variables, isTRUE(uses$response), reserved)
  }
  if (is.null(choice)) {
    computed_rows(table, design, given$subset, values, gaps, uses)
  } else {
    table <- code_categories(table, choice$columns, uses$is_category)
    stored_rows(table, design, given$subset, values, choice, gaps)
  }
}

# Variables that are columns of the data, which are not copied.
stored_rows <- function(table, design, subset, values, choice, gaps) {
  if (!is.null(choice$response)) {
    values$response <- column_values(table, choice$response)
  }
  # As in lm(), a gap in a variable that the formula removes drops its row too.
  if (length(choice$removed) > 0L && is.data.frame(design$data) && gaps$omits) {
    removed <- plain_columns(unclass(design$data)[choice$removed])
    values$removed <- ifelse(stats::complete.cases(removed), TRUE, NA)
  }
  input <- new_rows_input(table, evaluate_by_row(subset, design, table), values)
  if (!is.null(choice$columns)) {
    input$blueprint <- remember_columns(NULL, table, choice$columns)
  }
  input$blueprint$xlevels <- table$xlevels
  input$table <- use_columns(table, choice$columns)
  if (input$is_subset) {
    input$table <- select_rows(input$table, input$positions)
  }
  input
}

# The rows that `subset` chooses from those of a table, and their values.
new_rows_input <- function(table, subset, values, settled = NULL) {
  positions <- seq_len(table$n)
  for (name in names(values)) {
    values[[name]] <- line_up(values[[name]], table, name)
  }
  if (!is.null(subset)) {
    positions <- subset_positions(subset, table)
    values <- lapply(values, take_rows, positions, table$n)
  }
  list(
    table = settled,
    values = values,
    positions = positions,
    chosen = positions,
    height = table$n,
    is_subset = !is.null(subset),
    row_names = table$row_names
  )
}

subset_positions <- function(subset, table) {
  if (is.logical(subset) && length(subset) %in% c(1L, table$n)) {
    which(rep_len(subset, table$n))
  } else if (is.character(subset)) {
    names <- table$row_names %||% as.character(seq_len(table$n))
    vapply(split(subset, seq_along(subset)), match_variables, 1L, 1L, names, table$n, "data", "row",
      USE.NAMES = FALSE
    )
  } else if (is_index(subset, table$n)) {
    seq_len(table$n)[subset]
  } else {
    fail_argument(subset, "subset", paste("a condition on the", table$n, "rows, or some of them"))
  }
}

# Values for each row, in the order of the table's rows. Anything that is no such
# thing, such as a number of folds, is left for its own check.
line_up <- function(values, table, arg) {
  if (is.null(values) || NROW(values) == 1L) {
    return(values)
  }
  have <- own_row_names(values)
  wanted <- own_names(table$row_names)
  if (is.object(values) && is.atomic(values)) {
    values <- plain_numbers(values, arg)
  }
  # Names that share nothing with the rows' name something else, such as groups.
  if (is.null(have) || is.null(wanted) || (anyDuplicated(have) && !any(have %in% wanted))) {
    return(values)
  }
  positions <- match_variables(wanted, table$n, have, NROW(values), arg, "value")
  take_rows(values, positions, NROW(values))
}

take_rows <- function(values, positions, height) {
  if (NROW(values) != height) {
    values
  } else if (length(dim(values)) == 2L) {
    values[positions, , drop = FALSE]
  } else {
    values[positions]
  }
}

# Keeps some of an input's rows, with all that goes with them.
keep_input_rows <- function(input, kept) {
  input$values <- lapply(input$values, take_rows, kept, length(input$positions))
  input$positions <- input$positions[kept]
  for (part in c("table", "response")) {
    if (!is.null(input[[part]])) input[[part]] <- select_rows(input[[part]], kept)
  }
  input
}

# The input without its rows of weight zero.
weighty_input <- function(input) {
  weights <- input$table$weights
  if (all(weights > 0)) input else keep_input_rows(input, which(weights > 0))
}

# A matrix of some columns, with a row for each observation.
column_values <- function(table, positions) {
  table["row_names"] <- list(NULL)
  table_matrix(use_columns(table, positions))
}

# Where only their `relative` sizes count, weights may be in any unit.
check_weights <- function(weights, table, min_rows = 2L, relative = FALSE) {
  if (!holds_numbers(weights) || length(weights) != table$n) {
    fail_argument(weights, "weights", paste("a number for each of", table$n, "rows"))
  }
  weights <- as.double(plain_numbers(weights, "weights"))
  valid <- is.finite(weights) & weights >= 0
  if (!all(valid)) {
    fail(
      "value",
      "{.arg weights} is {first_invalid(weights, valid, table)}.",
      i = "Weights must be finite and not negative."
    )
  }
  largest <- max(weights, 0)
  if (sum(weights > 1e-14 * largest) < min_rows) {
    fail("value", "{.arg weights} must be positive for at least {min_rows} rows.")
  }
  if (largest == 0 || (largest >= 1e-50 && largest <= 1e50)) {
    return(weights)
  }
  if (!relative) {
    fail("value", "The largest weight must be between 1e-50 and 1e50.", i = "Change their unit.")
  }
  weights / largest
}

response_table <- function(y, table, formula) {
  name <- if (is.null(formula)) "y" else deparse1(formula[[2L]])
  if (is.data.frame(y)) {
    y <- table_matrix(as_table(y, name))
  }
  if (!holds_numbers(y) || length(dim(y)) > 2L || NCOL(y) == 0L) {
    fail("type", "The response {quoted(name)} must be a numeric vector, not {describe(y)}.")
  }
  if (NROW(y) != table$n) {
    fail("value", "The response {quoted(name)} has {NROW(y)} value{?s} for {table$n} rows.")
  }
  names <- response_labels(y, name, !is.null(formula))
  y <- matrix(as.double(plain_numbers(y, name)), table$n)
  for (j in which(colSums(!is.finite(y)) > 0L)) {
    fail(
      "value",
      "The response {quoted(names[j])} is {first_invalid(y[, j], is.finite(y[, j]), table)}."
    )
  }
  response <- new_table("dense", list(y), dim(y), list(table$row_names, names), name)
  response$weights <- table$weights
  response
}

response_labels <- function(y, name, from_formula) {
  names <- if (NCOL(y) == 1L) name else paste0(name, seq_len(ncol(y)))
  if (is.null(colnames(y)) || (from_formula && NCOL(y) == 1L)) {
    return(names)
  }
  make.unique(ifelse(nzchar(colnames(y)), colnames(y), names))
}
