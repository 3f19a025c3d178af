#' A regression as tables
#'
#' `tidy()`, `glance()` and `augment()` give broom's columns for [stats::lm()], and
#' `as.data.frame()` the coefficients with their intervals. The predictors get a
#' `statistic` and a `p.value` only if the regression kept every component.
#'
#' @param x A result of [pca_regress()].
#' @param type A string: `"original"` for the predictors, `"components"` for the scores, or
#'   `"errors"` for the root mean squared error with each number of components.
#' @param conf.int `TRUE` or `FALSE`: whether to add intervals. As in broom, any number but
#'   0 is `TRUE`, and the level is `conf.level`.
#' @param conf.level A number between 0 and 1: the confidence level.
#' @param data The data that were fitted, or `NULL`.
#' @param newdata New rows, or `NULL`. For `tidy()` and `glance()` they are a test set.
#' @param y The response of the test set, if `newdata` does not hold it.
#' @param interval A string: `"none"`, `"confidence"` or `"prediction"`.
#' @param k `NULL` for the regression's own, or a whole number of components up to its `max_k`.
#' @param row.names,optional Ignored, as the table has its own names.
#' @param ... For `newdata`, as for [predict.loadstone()]. For `as.data.frame()`, passed to
#'   `tidy()`. Otherwise empty.
#' @return A tibble, or for `as.data.frame()` a data frame. The errors are `rmse` for the
#'   fitted rows, `rmsep` from cross-validation and, with `newdata`, `rmsep_test`.
#' @examples
#' fit <- pca_regress(mpg ~ ., mtcars[1:24, ], scale. = TRUE, folds = "loo")
#' tidy(fit, "components", conf.int = TRUE)
#' tidy(fit, "errors", newdata = mtcars[25:32, ])
#' glance(fit)
#' @export
tidy.loadstone_regression <- function(
  x,
  type = c("original", "components", "errors"),
  conf.int = FALSE,
  conf.level = 0.95,
  ...,
  k = NULL,
  newdata = NULL,
  y = NULL
) {
  type <- check_choice(type, c("original", "components", "errors"), "type")
  wants_intervals <- if (is_number(conf.int)) conf.int != 0 else check_flag(conf.int, "conf.int")
  if (type == "errors") {
    if (wants_intervals) fail("argument", "{.arg conf.int} is for coefficients, not errors.")
    ks <- k %||% if (is.null(x[["path"]])) x$k else 0:x$max_k
    return(error_table(x, ks, newdata, y, ...))
  }
  if (!is.null(newdata) || !is.null(y)) {
    fail("argument", "A test set is for {.code type = \"errors\"}.")
  }
  check_no_dots(...)
  x <- with_components(x, k)
  table <- coefficient_table(x, type)
  columns <- c(list(rownames(table)), lapply(1:4, function(j) unname(table[, j])))
  names(columns) <- c("term", "estimate", "std.error", "statistic", "p.value")
  if (wants_intervals) {
    margin <- t_multiplier(x, conf.level, "conf.level") * columns$std.error
    columns$conf.low <- columns$estimate - margin
    columns$conf.high <- columns$estimate + margin
  }
  new_tibble(columns)
}

error_table <- function(fit, ks, newdata, y, ...) {
  fits <- lapply(ks, with_components, fit = fit)
  columns <- list(
    k = as.integer(ks),
    rmse = sqrt(vapply(fits, deviance, 1) / total_weight(fit)),
    rmsep = (fit$cv$rmsep %||% NA_real_)[match(ks, fit$cv$k)]
  )
  if (is.null(newdata)) {
    check_no_newdata(..., y = y)
    return(new_tibble(columns))
  }
  predicted <- predict.loadstone_regressions(fits, check_at_hand(newdata), ...)
  y <- test_response(fit, newdata, y, predicted)
  columns$rmsep_test <- unname(sqrt(colMeans((y - predicted)^2, na.rm = TRUE)))
  new_tibble(columns)
}

# The response of a test set, for each row of `predicted`: `y`, or else its own column.
test_response <- function(fit, newdata, y, predicted) {
  y <- line_up(y, list(n = nrow(predicted), row_names = rownames(predicted)), "y") %||%
    observed_response(fit, newdata) %||%
    fail("value", "{.arg newdata} does not hold {quoted(fit$response)}.", i = "Give it as `y`.")
  if (!holds_numbers(y) || length(y) != nrow(predicted)) {
    fail_argument(y, "y", paste("a number for each of", nrow(predicted), "rows"))
  }
  as.double(y)
}

# The response in new rows, or NULL if they do not hold it.
observed_response <- function(fit, newdata) {
  if (is.null(dim(newdata))) {
    return(NULL)
  }
  blueprint <- fit$pca$blueprint
  table <- open_table(newdata, "newdata", blueprint = blueprint)
  expr <- blueprint[["response"]] %||% as.name(fit$response)
  env <- environment(blueprint$terms) %||% emptyenv()
  columns <- formula_columns(all.vars(expr), newdata, table)
  if (length(columns) > 0L && all(all.vars(expr) %in% c(names(columns), names(env)))) {
    y <- evaluate_formula(eval(expr, columns, env))
    if (NCOL(y) > 1L) y <- y[, match(fit$response, response_labels(y, deparse1(expr), TRUE))]
    if (holds_numbers(y)) as.double(y)
  }
}

#' @rdname tidy.loadstone_regression
#' @export
glance.loadstone_regression <- function(x, ..., k = NULL, newdata = NULL, y = NULL) {
  x <- with_components(x, k)
  df <- x$df.residual
  errors <- as.list(error_table(x, x$k, newdata, y, ...))
  new_tibble(c(
    list(
      r.squared = x$r.squared,
      adj.r.squared = 1 - (1 - x$r.squared) * (x$pca$n - 1) / df,
      sigma = x$sigma,
      statistic = x$statistic,
      p.value = stats::pf(x$statistic, x$k, df, lower.tail = FALSE),
      df = x$k,
      df.residual = df,
      nobs = x$pca$n
    ),
    errors[names(errors) != "rmse"]
  ))
}

#' @rdname tidy.loadstone_regression
#' @export
augment.loadstone_regression <- function(
  x,
  data = NULL,
  newdata = NULL,
  interval = c("none", "confidence", "prediction"),
  conf.level = 0.95,
  ...,
  k = NULL
) {
  x <- with_components(x, k)
  check_at_hand(newdata)
  added <- cbind(predict(x, newdata, interval, check_share(conf.level, "conf.level"), ...))
  colnames(added) <- c(".fitted", ".lower", ".upper")[seq_len(ncol(added))]
  left <- if (is.null(newdata)) residuals(x) else observed_response(x, newdata) - added[, 1L]
  if (length(left) == nrow(added)) {
    added <- cbind(added, .resid = left)
  }
  augment_rows(x, added, data, newdata)
}

#' @rdname tidy.loadstone_regression
#' @export
as.data.frame.loadstone_regression <- function(x, row.names = NULL, optional = FALSE, ...) {
  table <- function(..., stringsAsFactors, conf.int = TRUE) tidy(x, ..., conf.int = conf.int)
  list2DF(Filter(function(column) !all(is.na(column)), as.list(table(...))))
}
