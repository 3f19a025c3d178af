# Categorical columns are read as the numbers of their levels, which the blueprint keeps as
# `xlevels`. For mixed data, the core then makes an indicator of each level.

# The levels of the columns that count as categorical, by name. NULL if there are none.
category_levels <- function(columns, is_category) {
  if (is.null(is_category)) {
    return(NULL)
  }
  found <- Filter(function(x) is.null(dim(x)) && is_category(x), columns)
  shared <- intersect(names(found), names(columns)[duplicated(names(columns))])
  if (length(shared) > 0L) {
    fail("value", "The categorical column {quoted(shared[1L])} needs a name of its own.")
  }
  # The radix order is the same in every locale.
  levels_of <- function(x) levels(x) %||% sort(unique(x), method = "radix")
  if (length(found) > 0L) lapply(found, function(x) setdiff(levels_of(x), NA))
}

category_hint <- function(columns) {
  factors <- Filter(function(x) is.factor(x) || is.character(x), columns)
  if (length(factors) > 0L && is.null(separator_hint(columns))) {
    paste0(
      "{.fn pca_mixed} takes categorical columns",
      if (all(vapply(factors, is.ordered, TRUE))) {
        ", and {.code pca_fit(correlation = \"polychoric\")} ordered ones"
      },
      "."
    )
  }
}

code_levels <- function(columns, xlevels) {
  for (name in intersect(names(xlevels), names(columns))) {
    values <- columns[[name]]
    if (!identical(levels(values), xlevels[[name]])) {
      values <- known_levels(plain_numbers(values, name), xlevels[[name]], name)
    }
    columns[[name]] <- as.integer(values)
  }
  columns
}

# A table of a data frame whose columns are yet to be chosen, with the `xlevels` of those.
code_categories <- function(table, positions, is_category) {
  if (is.null(table$widths) || table$transposed || is.null(is_category)) {
    return(table)
  }
  used <- unique(rep.int(seq_along(table$widths), table$widths)[positions %||% TRUE])
  table$xlevels <- category_levels(table$blocks[used], is_category)
  table$blocks[used] <- code_levels(table$blocks[used], table$xlevels)
  table
}

# The same for the variables of a model frame.
term_levels <- function(terms, frame, is_category) {
  uses <- attr(terms, "factors") > 0
  xlevels <- category_levels(unclass(frame)[which(rowSums(uses) > 0)], is_category)
  crossed <- rowSums(uses[, attr(terms, "order") > 1L, drop = FALSE]) > 0
  crossed <- intersect(names(frame)[which(crossed)], names(xlevels))
  if (length(crossed) > 0L) {
    fail(
      "argument",
      "{.arg formula} has an interaction with the factor {quoted(crossed[1L])}.",
      i = "{.fn interaction} makes one factor of several."
    )
  }
  xlevels
}

# New data, for a fit that took its variables as they stood.
code_new_rows <- function(newdata, blueprint) {
  if (is.null(blueprint$xlevels) || !is.null(blueprint$terms)) {
    return(newdata)
  }
  if (is.matrix(newdata) && !is.null(colnames(newdata))) {
    newdata <- as.data.frame(newdata)
  }
  if (!is.data.frame(newdata)) {
    fail("type", "The fit has categorical variables, so new data must be a data frame.")
  }
  code_levels(newdata, blueprint$xlevels)
}

# The input with an indicator for each level that a row of positive weight has. The blueprint's
# `indicators` stand in for a fit of the variables before that.
with_indicators <- function(input) {
  coded <- input$table
  xlevels <- input$blueprint$xlevels
  if (is.null(xlevels)) {
    return(input)
  }
  weighty <- weighty_input(input)$table
  codes <- lapply(stats::setNames(nm = names(xlevels)), function(name) {
    counts <- tabulate(column_values(weighty, match(name, coded$names)))
    check_categories(counts, name)
    which(counts > 0L)
  })
  xlevels <- Map(`[`, xlevels, codes)
  input$table <- indicator_table(coded, xlevels, codes)
  widths <- pmax(lengths(xlevels[coded$names]), 1L)
  input$request$is_indicator <- as.double(rep.int(coded$names %in% names(xlevels), widths))
  places <- c("width", "columns", "names")
  input$blueprint$indicators <- list(
    rotation = matrix(0, coded$p, 0L, dimnames = list(coded$names, NULL)),
    blueprint = input$blueprint[intersect(places, names(input$blueprint))]
  )
  input$blueprint[places] <- NULL
  input$blueprint$xlevels <- xlevels
  input
}

check_categories <- function(counts, name) {
  if (sum(counts) == 0L) {
    fail("value", "Column {quoted(name)} has no values.", i = "Leave it out.")
  }
  if (max(counts) == 1L && sum(counts) > 2L) {
    fail(
      "value",
      "Column {quoted(name)} has another value in every row, like a column of ids.",
      i = "Leave it out, or make it the row names."
    )
  }
}

indicator_table <- function(coded, xlevels, codes = lapply(xlevels, seq_along)) {
  names <- unlist(lapply(coded$names, function(name) {
    if (is.null(xlevels[[name]])) name else paste0(name, "=", xlevels[[name]])
  }))
  content <- list(coded = coded, codes = lapply(unname(codes[coded$names]), as.double))
  shape <- c(coded$n, length(names))
  table <- new_table("indicators", content, shape, list(coded$row_names, names), coded$arg)
  table$weights <- coded$weights
  table$missing_advice <- "Choose a treatment with `missing`: omit, mean or impute."
  table
}

new_indicators <- function(table, blueprint, fills_absent) {
  if (is.null(blueprint$indicators)) {
    return(table)
  }
  indicator_table(find_variables(table, blueprint$indicators, fills_absent), blueprint$xlevels)
}
