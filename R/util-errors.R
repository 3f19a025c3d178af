# The call through which the user entered the package.
user_call <- function() {
  parents <- sys.parents()
  frame <- sys.nframe()
  entry <- frame
  while (frame > 0L) {
    home <- environment(sys.function(frame))
    if (identical(home, topenv())) {
      entry <- frame
    } else if (is.null(home) || !isNamespace(topenv(home))) {
      break
    }
    frame <- if (parents[frame] < frame) parents[frame] else 0L
  }
  call <- sys.call(entry)
  slim_call(call, sys.frame(entry)$.Generic)
}

fail <- function(kind, ..., .envir = parent.frame()) {
  cli::cli_abort(
    c(...),
    class = c(paste0("loadstone_error_", kind), "loadstone_error"),
    call = user_call(),
    .envir = .envir
  )
}

# Users' text in a message. It may be in another encoding, which cli's own quoting cannot take.
quoted <- function(text) encodeString(as.character(text), quote = "\"")

# How a message refers to rows or columns: by name where they have one.
label <- function(position, names = NULL) {
  name <- as.character(names)[position]
  ifelse(
    is.na(name) | !nzchar(name),
    format(position, scientific = FALSE, trim = TRUE),
    quoted(name)
  )
}

# The first of the values, one for each row of a table, that is not valid, and where it is.
first_invalid <- function(values, valid, table) {
  row <- which.min(valid)
  paste(values[row], "in row", label(row, table$row_names))
}

# A row by its number in the data, and by its name if it has one.
row_label <- function(table, row) {
  name <- table$row_names[row]
  number <- label(if (is.null(table$rows)) row else table$rows[row])
  if (!is.null(name) && !identical(name, number)) {
    number <- paste0(number, " (", label(1L, name), ")")
  }
  number
}

cell_label <- function(table, row, column) {
  sides <- if (isTRUE(table$transposed)) c("column ", ", row ") else c("row ", ", column ")
  paste0(sides[1L], row_label(table, row), sides[2L], column_label(table, column))
}

column_label <- function(table, column) {
  if (is.null(table$names)) label(table$columns[column] %||% column) else label(column, table$names)
}

failure_messages <- list(
  missing = c(
    "{.arg {table$arg}} has a missing value in {cell_label(table, row, column)}.",
    i = "{table$missing_advice %||% 'Leave out or fill in the missing values.'}"
  ),
  infinite = c(
    "{.arg {table$arg}} has an infinite value in {cell_label(table, row, column)}.",
    i = "Every value must be finite."
  ),
  constant = c(
    "{length(columns)} variable{?s} of {.arg {table$arg}} cannot be scaled:
     {list_some(column_label(table, columns))} {cli::qty(length(columns))}{?is/are} constant.",
    i = "{table$constant_advice %||% 'Leave such variables out, or use `scale. = FALSE`.'}"
  ),
  all_constant = "Every variable of {.arg {table$arg}} is constant.",
  binomial = c(
    "Variable {column_label(table, column)} of {.arg {table$arg}} has values outside 0 to 2.",
    i = "Binomial scaling is for counts of an allele; use {.code scale. = TRUE} for other data."
  ),
  constant_but_outliers = c(
    "{list_some(column_label(table, columns))} cannot be scaled: only outlying rows vary there.",
    i = "Use {.code constant = \"drop\"} or {.code scale. = FALSE}."
  ),
  identical_rows = c(
    "More than half of the rows of {.arg {table$arg}} are identical.",
    i = "They leave no spread to judge the others by: leave out the repeats, or use {.fn pca_fit}."
  ),
  robust_rows = "A robust fit of {.arg k} components needs {.code 2 * k + 3} rows.",
  variance_exhausted = c(
    "No variance is left for component {column}.",
    i = "Lower {.arg k}."
  ),
  categories = c(
    "Column {column_label(table, column)} of {.arg {table$arg}} has more than
     {core_max_categories()} distinct values, too many for polychoric correlations.",
    i = "Leave it out if it holds ids, or use {.code correlation = \"spearman\"}."
  ),
  weightless = "No row has a positive weight.",
  summarized = "A source, summary or covariance matrix has no rows at hand for this.",
  slope_range = c(
    "The slopes are too large or too small for a double.",
    i = "Change the units to bring the variables between 1e-150 and 1e150."
  ),
  range = c(
    "Column {label(column, table$names)} of {.arg {table$arg}} is too large or too small to use.",
    i = "Change its unit to bring it between 1e-150 and 1e150."
  ),
  unobserved = "Column {label(column, table$names)} of {.arg {table$arg}} has fewer than 2 values.",
  pair = c(
    "Columns {label(row, table$names)} and {label(column, table$names)} do not vary together.",
    i = "They need 2 rows in common, and under scaling may not be constant in those."
  ),
  dependent = c(
    "Variable {column_label(table, column)} of {.arg {table$arg}} follows from those before it.",
    i = "The correlations have no inverse. Leave out totals and copies of other variables.",
    i = "Correlations that were estimated pair by pair may also contradict each other."
  ),
  imputation = c("The imputed values did not settle.", i = "Impute with fewer components."),
  rotation = c(
    "The rotation did not converge, or two of its components merged.",
    i = "Lower {.arg k}, or choose another rotation."
  ),
  degenerate = c(
    "Nearly every replicate has a constant column or fewer than {.arg k} components.",
    i = "Lower {.arg k}, or leave out columns that hardly vary."
  ),
  bed = "Cannot map {.file {table$genotypes$path}} into memory, or it has just changed.",
  corrupt = "The data are corrupt: their slots or columns do not agree with their dimensions.",
  altered = "The fit was altered: its loadings and scores must be matrices of doubles.",
  threads = "The option {.code loadstone.threads} must be a whole number of 1 or more.",
  capacity = c(
    "The result and its workspace would take more memory than this machine has.",
    i = "Ask for fewer components; {.fn pca_top} finds a few without the rest."
  ),
  memory = "There is not enough memory for this problem.",
  precision = c(
    "The leading components did not reach the requested {.arg precision}.",
    i = "Ask for less precision, or for another {.arg k}."
  ),
  factorization = "A matrix factorisation did not converge."
)

failure_classes <- c(
  corrupt = "type",
  altered = "type",
  threads = "argument",
  memory = "size",
  capacity = "size",
  factorization = "convergence",
  precision = "convergence",
  imputation = "convergence",
  rotation = "convergence"
)

# Returns what a binding returned, unless that describes a failure.
checked <- function(result, table = NULL) {
  if (!inherits(result, "loadstone_failure")) {
    return(result)
  }
  kind <- result$kind
  fail(
    if (kind %in% names(failure_classes)) failure_classes[[kind]] else "value",
    failure_messages[[kind]],
    .envir = list2env(c(unclass(result), list(table = table)), parent = topenv())
  )
}

# The same description, for a fault that R finds first.
new_failure <- function(kind, column, row = 1L) {
  structure(
    list(kind = kind, column = column[1L], columns = column, row = row),
    class = "loadstone_failure"
  )
}
