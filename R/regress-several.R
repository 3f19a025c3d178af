#' Regressions of several responses
#'
#' Given several responses, [pca_regress()] finds the components and the folds once, and
#' returns a list of class `"loadstone_regressions"` with a regression for each. Take one
#' by its name for intervals, tests and diagnostics.
#'
#' @param object,x Such a list.
#' @param newdata Rows as for [predict.loadstone()], or `NULL` for the fitted rows.
#' @param ... Passed to the [method][coef.loadstone_regression] for each response.
#' @param row.names,optional Ignored, as the table has its own names.
#' @return `coef()`, `fitted()`, `residuals()` and `predict()` give a matrix with a column
#'   for each response. `tidy()`, `glance()` and `as.data.frame()` stack their tables, with
#'   a first column `response`. `summary()` gives a list.
#' @examples
#' fits <- pca_regress(cbind(mpg, qsec) ~ ., mtcars, k = 3, scale. = TRUE)
#' coef(fits)
#' glance(fits)
#' confint(fits$qsec, "wt")
#' @export
coef.loadstone_regressions <- function(object, ...) side_by_side(lapply(object, coef, ...))

# Responses with fewer components have no slope for the later ones.
side_by_side <- function(columns) {
  longest <- columns[[which.max(lengths(columns))]]
  padded <- lapply(columns, function(column) c(column, numeric(length(longest) - length(column))))
  matrix(unlist(padded), ncol = length(columns), dimnames = list(names(longest), names(columns)))
}

#' @rdname coef.loadstone_regressions
#' @export
fitted.loadstone_regressions <- function(object, ...) side_by_side(lapply(object, fitted, ...))

#' @rdname coef.loadstone_regressions
#' @export
residuals.loadstone_regressions <- function(object, ...) {
  side_by_side(lapply(object, residuals, ...))
}

#' @rdname coef.loadstone_regressions
#' @param k `NULL` for each regression's own, or a whole number of components for all.
#' @export
predict.loadstone_regressions <- function(object, newdata = NULL, ..., k = NULL) {
  if (is.null(newdata)) {
    check_no_newdata(...)
    return(fitted(object, k = k))
  }
  fits <- lapply(object, with_components, k)
  weights <- side_by_side(lapply(fits, function(fit) prediction_weights(fit, FALSE)[, 1L]))
  intercepts <- vapply(fits, `[[`, 1, "intercept")
  add <- function(values, table) values + rep(intercepts, each = nrow(values))
  in_spark <- spark_shifted(names(fits), intercepts)
  score_rows(fits[[1L]]$pca, newdata, weights, ..., .finish = add, .in_spark = in_spark)
}

stack_tables <- function(tables) {
  columns <- do.call(Map, c(list(c), lapply(unname(tables), as.list)))
  new_tibble(c(list(response = rep(names(tables), vapply(tables, nrow, 1L))), columns))
}

#' @rdname coef.loadstone_regressions
#' @export
tidy.loadstone_regressions <- function(x, ...) stack_tables(lapply(x, tidy, ...))

#' @rdname coef.loadstone_regressions
#' @export
glance.loadstone_regressions <- function(x, ...) stack_tables(lapply(x, glance, ...))

#' @rdname coef.loadstone_regressions
#' @export
as.data.frame.loadstone_regressions <- function(x, row.names = NULL, optional = FALSE, ...) {
  list2DF(as.list(stack_tables(lapply(x, as.data.frame, ...))))
}

#' @rdname coef.loadstone_regressions
#' @export
summary.loadstone_regressions <- function(object, ...) {
  structure(lapply(object, summary, ...), class = "listof")
}

#' @export
print.loadstone_regressions <- function(x, digits = 4L, max_rows = 30L, ...) {
  pca <- x[[1L]]$pca
  cat("Regressions of ", count_of(length(x), "response"), " on components of ", sep = "")
  cat(predictors_in_rows(pca), "\n\n", sep = "")
  overall <- as.list(glance(x))
  fits <- data.frame(components = overall$k, "R-squared" = overall$r.squared, check.names = FALSE)
  if (!anyNA(overall$rmsep)) {
    fits[["cross-validated RMSEP"]] <- overall$rmsep
  }
  print(`row.names<-`(fits, names(x)), digits = digits)
  print_corner("Coefficients", coef(x), max_rows, seq_along(x), digits, ...)
  invisible(x)
}
