# The names of the response and the predictors in a formula, among `names`.
summarized_variables <- function(formula, names, response) {
  check_sides(formula, response)
  wanted <- setdiff(all.vars(formula), ".")
  match_variables(wanted, length(wanted), as.character(names), length(names), "data", "variable")
  plain <- plain_variables(
    formula,
    new_tibble(stats::setNames(as.list(numeric(length(names))), names)),
    response
  )
  if (is.null(plain)) {
    fail(
      "argument",
      "Without the rows at hand, {.arg formula} may only add and remove variables.",
      i = "Make other terms in the query."
    )
  }
  c(plain$response, plain$predictors)
}

# The summary of a formula's variables, with the response first.
formula_moments <- function(formula, data, missing, response) {
  # Only a first chunk can tell what `.` stands for.
  choose <- function(names) summarized_variables(formula, names, response)
  if (is_source(data) && !inherits(data, "tbl_spark")) {
    return(source_moments(data, choose, missing))
  }
  if (!is_source(data)) {
    data <- pca_moments(data)
  }
  pca_moments(data, columns = choose(colnames(data) %||% names(data$center)), missing = missing)
}

# What an na.action means for a source.
missing_by_action <- function(na_action) {
  if (is.null(na_action) || identical(match.fun(na_action), stats::na.fail)) "fail" else "omit"
}
