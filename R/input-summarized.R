# Summaries, covariance lists and sources: inputs whose rows are not at hand.

#' @export
as_storage.loadstone_moments <- function(x, arg, ...) moments_table(check_format(x, arg), arg)

# NULL for anything else.
summarized_storage <- function(x, arg) {
  if (is_source(x)) source_table(x, arg) else if (is_covariance_list(x)) covariance_table(x, arg)
}

moments_table <- function(moments, arg = "x") {
  shape <- c(moments$n, length(moments$center))
  table <- new_table("summary", moments, shape, list(NULL, names(moments$center)), arg)
  table$summarized <- TRUE
  table
}

# The summary of rows that have a published matrix. What the list lacks is
# `unknown`: a stand-in takes its place, and a fit reports it as NA.
covariance_table <- function(x, arg) {
  covariance <- as_covariance(x)
  fit_covariance(covariance, scale = FALSE, rank = 1L)
  unknown <- c(
    n.obs = is.na(covariance$n),
    center = anyNA(covariance$center),
    sd = anyNA(covariance$sd)
  )
  p <- nrow(covariance$cov)
  n <- if (unknown[["n.obs"]]) p + 1 else covariance$n
  core <- list(
    n = n,
    center = cbind(if (unknown[["center"]]) numeric(p) else unname(covariance$center), 0),
    factor = checked(core_covariance_factor(covariance$cov * (n - 1)))
  )
  table <- moments_table(new_moments(core, rownames(covariance$cov)), arg)
  table$unknown <- names(which(unknown))
  table
}

check_at_hand <- function(x, arg = "newdata") {
  if (is_source(x) || inherits(x, "loadstone_moments") || is_covariance_list(x)) {
    fail(
      "type",
      "{.arg {arg}} must hold its rows here, and not be a source or summary.",
      i = if (is_source(x)) "{.fn predict} scores a source chunk by chunk."
    )
  }
  x
}

check_known <- function(table, needed = table$unknown) {
  lacking <- intersect(table$unknown, needed)
  if (length(lacking) > 0L) {
    fail("value", "A covariance list needs {.field {lacking}} to stand in for rows.")
  }
}

fail_needs_rows <- function(what, advice = NULL) {
  fail(
    "argument",
    "A source, summary or covariance matrix has no rows at hand for {what}.",
    i = advice
  )
}

# The input for such a table; see as_input().
summarized_input <- function(table, design, given, gaps, uses) {
  needing <- c(uses$rows, sprintf("`%s`", c(
    intersect(names(given), c("subset", "clip")),
    setdiff(names(uses$by_row), "weights")
  )))
  if (length(needing) > 0L) {
    fail_needs_rows(needing[1L], names(uses$rows))
  }
  weights <- source_weights(uses$by_row$weights, design, table)
  responses <- if (!is.null(uses$response) && !isTRUE(uses$response)) {
    if (!is.character(uses$response)) fail_argument(uses$response, "y", "the name of the response")
    find_columns(uses$response, table)
  }
  reserved <- c(responses, if (is.character(weights)) find_columns(weights, table))
  choice <- choose_variables(table, design, given$variables, isTRUE(uses$response), reserved)
  if (is.null(choice)) {
    fail(
      "argument",
      "Without the rows at hand, {.arg formula} may only add and remove variables.",
      i = "Make other terms in the query."
    )
  }
  columns <- choice$columns %||% seq_len(table$p)
  responses <- responses %||% choice$response
  blueprint <- if (!is.null(choice$columns)) remember_columns(NULL, table, columns)
  summary <- table
  if (is.null(table$source)) {
    if (!is.null(weights)) fail_needs_rows("`weights`")
    if (!isTRUE(given$missing %in% c("fail", "omit")) && !is.null(given$missing)) {
      fail_needs_rows("`missing`", "It was settled when the rows were summarised.")
    }
  } else {
    wanted <- select_columns(table, c(columns, responses))
    missing <- source_missing(gaps)
    moments <- summarize_source(table$source$object, wanted, missing, weights, length(responses))
    summary <- moments_table(moments, table$arg)
    responses <- length(columns) + seq_along(responses)
    columns <- seq_along(columns)
  }
  list(
    table = select_columns(summary, columns),
    response = if (!is.null(uses$response)) select_columns(summary, responses),
    missing = "fail",
    blueprint = blueprint
  )
}

# NULL, the name of a column, or a number for each row in the order of reading.
source_weights <- function(weights, design, table) {
  if (is.null(weights)) {
    return(NULL)
  }
  expr <- rlang::quo_get_expr(weights)
  if (!is.null(design$formula) && is.name(expr) && as.character(expr) %in% table$names) {
    return(as.character(expr))
  }
  weights <- evaluate_formula(rlang::eval_tidy(weights))
  if (!is.null(weights) && !rlang::is_string(weights) && !holds_numbers(weights)) {
    fail_argument(weights, "weights", "the name of a column, or a number for each row")
  }
  weights
}

source_missing <- function(gaps) {
  if (gaps$omits || !is.null(gaps$custom)) {
    return("omit")
  }
  if (!gaps$missing %in% c("fail", "mean")) {
    fail(
      "argument",
      "{.code missing = \"{gaps$missing}\"} needs the rows again, and a source is read once.",
      i = "Use \"omit\" or \"mean\"."
    )
  }
  gaps$missing
}

# The input for a function that also takes a bare covariance matrix as what it is,
# with `n`, `sd` and a numeric `center` as for pca_cov().
published_input <- function(x, ..., n = NULL, sd = NULL) {
  if (!is_published(x) && is.null(c(n, sd))) {
    return(as_input(x, ...))
  }
  published <- if (is_covariance_list(x)) x else list(cov = x)
  published$n.obs <- n %||% published[["n.obs"]]
  published$sd <- sd %||% published[["sd"]]
  read <- function(..., center = TRUE) {
    if (is.numeric(center)) published$center <- center
    as_input(published, ..., center = is.numeric(center) || center)
  }
  read(...)
}

is_published <- function(x) {
  is_square <- (is.matrix(x) || is.data.frame(x)) && nrow(x) == ncol(x) && !inherits(x, "AsIs")
  is_numeric <- is_square && if (is.matrix(x)) is.numeric(x) else all(core_plain_numbers(x))
  is_covariance_list(x) || (is_numeric && nrow(x) > 1L && resembles_covariance(as_table(x)))
}
