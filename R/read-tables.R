# Calls the one of `builders` that `choice` names, by default the first, with the arguments
# that were given. One that it does not take is an error.
build_chosen <- function(object, builders, choice, arg, arguments) {
  choice <- check_choice(choice %||% names(builders)[1L], names(builders), arg)
  arguments <- Filter(Negate(is.null), arguments)
  takes <- names(formals(builders[[choice]]))[-1L]
  unused <- setdiff(names(arguments), takes)
  if (length(unused) > 0L) {
    fail(
      "argument",
      "{.arg {unused}} {?has/have} no effect with {.code {arg} = \"{choice}\"}.",
      i = if (length(takes) > 0L) "That takes {.arg {takes}}."
    )
  }
  build <- function(...) builders[[choice]](object, ...)
  do.call(build, arguments, quote = TRUE)
}

# The builder of each table of tidy(), under broom's names too.
tidy_builders <- function() {
  scores <- function(fit, top = NULL) {
    ranked_table("row", list(value = fit_scores(fit)), fit_scores(fit), top)
  }
  rotation <- function(fit, top = NULL) {
    ranked_table("column", list(value = fit$rotation), fit$rotation, top)
  }
  of_parts <- function(key, find) {
    function(fit, top = NULL) {
      parts <- find(fit)
      ranked_table(key, parts, parts$contribution, top)
    }
  }
  named <- function(builder, ...) sapply(c(...), function(name) builder, simplify = FALSE)
  c(
    named(scores, "scores", "u", "samples", "x"),
    named(rotation, "rotation", "v", "loadings", "variables"),
    named(eigenvalue_table, "eigenvalues", "d", "pcs"),
    contributions = of_parts("column", variable_contributions),
    row_contributions = of_parts("row", row_contributions),
    outlier_contributions = outlier_table
  )
}

eigenvalue_table <- function(fit) {
  table <- unname(importance(fit))
  new_tibble(list(
    PC = as.double(seq_along(fit$sdev)),
    std.dev = table[1L, ],
    percent = table[2L, ],
    cumulative = table[3L, ]
  ))
}

#' A fit or a summary as a table to print
#'
#' `as.data.frame()` gives the wide table of a paper, so [knitr::kable()] and
#' [write.csv()] take a result as it is. [tidy()][tidy.loadstone] gives long ones.
#'
#' @param x A fit, or a result of [pca_moments()].
#' @param row.names,optional,stringsAsFactors As for [as.data.frame()].
#' @param ... Must be empty.
#' @param matrix A string: `"rotation"`, `"correlations"` (of the variables with
#'   the components), `"contributions"`, `"scores"` or `"eigenvalues"`.
#' @param k A whole number of components; by default, all.
#' @return A data frame with a row for each `variable` (with its `label`, if the
#'   data had labels) or `row`, and a column for each component. For the
#'   eigenvalues: `component`, `eigenvalue`, and its `percent` and `cumulative`
#'   per cent of the total variance. For a summary: each `variable`'s `mean`, `sd`
#'   and correlations, of which `tidy()` gives the first three.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' as.data.frame(fit, k = 2)
#' as.data.frame(fit, matrix = "eigenvalues")
#' as.data.frame(pca_moments(USArrests))
#' @export
as.data.frame.loadstone <- function(
  x,
  row.names = NULL,
  optional = FALSE,
  ...,
  matrix = c("rotation", "correlations", "contributions", "scores", "eigenvalues"),
  k = NULL,
  stringsAsFactors = FALSE
) {
  check_no_dots(...)
  matrix <- check_choice(matrix, eval(formals(as.data.frame.loadstone)$matrix), "matrix")
  held <- if (matrix == "eigenvalues") length(x$sdev) else ncol(x$rotation)
  kept <- seq_len(check_count(k %||% held, "k", max = held, limit = "the components in the fit"))
  by_variable <- function(values) wide_table("variable", values, x[["labels"]])
  percent <- 100 * variance_shares(x)[kept]
  columns <- switch(
    matrix,
    rotation = by_variable(x$rotation[, kept, drop = FALSE]),
    correlations = by_variable(variable_correlations(fit_structure(x, kept), x)),
    contributions = by_variable(percent_of_columns(x$rotation[, kept, drop = FALSE])),
    scores = wide_table("row", fit_scores(x)[, kept, drop = FALSE]),
    eigenvalues = list(
      component = component_names(length(kept)),
      eigenvalue = x$sdev[kept]^2,
      percent = percent,
      cumulative = cumsum(percent)
    )
  )
  printable_table(columns, row.names, stringsAsFactors)
}

# The columns of a matrix, after its row names and their labels.
wide_table <- function(key, values, labels = NULL) {
  c(
    stats::setNames(list(labels_or_positions(values)), key),
    if (!is.null(labels)) list(label = unname(labels)),
    stats::setNames(
      checked(core_columns(values)),
      labels_or_positions(t(values[0L, , drop = FALSE]))
    )
  )
}

printable_table <- function(columns, row.names, stringsAsFactors) {
  if (isTRUE(stringsAsFactors)) {
    columns <- lapply(columns, function(column) {
      if (is.character(column)) factor(column) else column
    })
  }
  table <- list2DF(columns)
  row.names(table) <- row.names
  table
}

#' @rdname as.data.frame.loadstone
#' @export
as.data.frame.loadstone_moments <- function(
  x,
  row.names = NULL,
  optional = FALSE,
  ...,
  stringsAsFactors = FALSE
) {
  check_no_dots(...)
  columns <- c(moments_columns(x), wide_table("variable", moments_correlations(x))[-1L])
  printable_table(columns, row.names, stringsAsFactors)
}

#' @rdname as.data.frame.loadstone
#' @export
tidy.loadstone_moments <- function(x, ...) {
  check_no_dots(...)
  new_tibble(moments_columns(x))
}

# The divisor of a variance is that of cov.wt(), which is n - 1 for equal weights.
moments_columns <- function(moments) {
  total <- check_format(moments)[["weight"]] %||% moments$n
  divisor <- total - (moments[["weight_squares"]] %||% moments$n) / total
  wide_table("variable", cbind(mean = moments$center, sd = column_norms(moments) / sqrt(divisor)))
}

column_norms <- function(moments) checked(core_row_norms(t(moments$factor), 0L, NULL))

moments_correlations <- function(moments) {
  unit <- t(moments$factor) / column_norms(moments)
  core_set_dimnames(checked(core_tcrossprod(unit, unit)), rep(list(names(moments$center)), 2L))
}
