#' Methods for a principal component regression
#'
#' These work as they do for [stats::lm()]. Coefficients are in the
#' predictors' original units unless `type = "components"`. See [pca_regress()] for what the
#' standard errors and intervals describe.
#'
#' @param object A result of [pca_regress()].
#' @param type A string: `"original"` for the predictors, or `"components"` for the scores.
#' @param parm The names or positions of coefficients; by default, all.
#' @param level A number between 0 and 1: the confidence level.
#' @param newdata Rows or a source as for [predict.loadstone()], or `NULL` for the fitted rows.
#' @param interval A string: `"none"`, `"confidence"` or `"prediction"`.
#' @param k `NULL` for the regression's own, or a whole number of components up to its `max_k`.
#' @param weights For prediction intervals, `NULL` or the weights of the rows. By default
#'   fitted rows have their own, and new rows 1.
#' @param ... For `newdata`, as for [predict.loadstone()]. Otherwise empty.
#' @return As for [stats::lm()]. `summary()` has the tables `coefficients` and
#'   `components`, and their variance inflation factors in `vif`.
#' @seealso [tidy.loadstone_regression()] for tables and test sets, and
#'   [hatvalues.loadstone_regression()] for diagnostics.
#' @examples
#' fit <- pca_regress(mpg ~ ., mtcars, scale. = TRUE, folds = "loo")
#' coef(fit)
#' confint(fit, type = "components")
#' predict(fit, mtcars[1:2, ], k = 5)
#' @importFrom stats coef
#' @export
coef.loadstone_regression <- function(object, type = c("original", "components"), ..., k = NULL) {
  check_no_dots(...)
  coefficient_parts(with_components(object, k), type)$estimate
}

# Coefficients are a linear map of the response's mean and the scores' slopes,
# which are uncorrelated. Their covariance is tcrossprod(root).
coefficient_parts <- function(fit, type) {
  kept <- seq_len(fit$k)
  if (check_choice(type, c("original", "components"), "type") == "components") {
    map <- diag(fit$k + 1L)[, -1L, drop = FALSE]
    names <- component_names(fit$k)
  } else {
    scaling <- fit_scaling(fit$pca)
    map <- fit$pca$rotation[, kept, drop = FALSE] / scaling$scale
    names <- rownames(map) %||% component_names(nrow(map), "x")
    map <- rbind(-colSums(map * scaling$center), map)
  }
  rownames(map) <- c("(Intercept)", names)
  first <- seq_len(nrow(map)) == 1L
  about_mean <- map - outer(first, score_center(fit))
  list(
    estimate = (map %*% fit$slopes)[, 1L] + first * fit$intercept,
    root = cbind(first * fit$sigma / sqrt(total_weight(fit)), about_mean %*% (fit$sigma * fit$root))
  )
}

coefficient_table <- function(fit, type) {
  parts <- coefficient_parts(fit, type)
  se <- checked(core_row_norms(parts$root, 0L, NULL))
  # With a component left out, a predictor's slope is biased, and only a blend of the others'.
  testable <- identical(type, "components") || fit$k == nrow(fit$pca$rotation)
  t <- parts$estimate / if (testable) se else NA
  cbind(
    Estimate = parts$estimate,
    "Std. Error" = se,
    "t value" = t,
    "Pr(>|t|)" = 2 * stats::pt(-abs(t), max(fit$df.residual, 1))
  )
}

t_multiplier <- function(fit, level, arg = "level") {
  stats::qt((1 + check_share(level, arg)) / 2, max(fit$df.residual, 1))
}

#' @rdname coef.loadstone_regression
#' @importFrom stats vcov
#' @export
vcov.loadstone_regression <- function(object, type = c("original", "components"), ..., k = NULL) {
  # Callers written for lm() pass `complete`, which changes nothing here.
  if (!identical(names(list(...)), "complete")) {
    check_no_dots(...)
  }
  tcrossprod(coefficient_parts(with_components(object, k), type)$root)
}

#' @rdname coef.loadstone_regression
#' @importFrom stats confint
#' @export
confint.loadstone_regression <- function(
  object,
  parm,
  level = 0.95,
  type = c("original", "components"),
  ...,
  k = NULL
) {
  check_no_dots(...)
  object <- with_components(object, k)
  table <- coefficient_table(object, type)
  bounds <- table[, 1L] + outer(table[, 2L], c(-1, 1) * t_multiplier(object, level))
  dimnames(bounds) <- list(rownames(table), paste(signif(50 * (1 + c(-1, 1) * level), 4L), "%"))
  if (missing(parm)) {
    return(bounds)
  }
  if (is.character(parm)) {
    parm <- match_variables(
      parm,
      length(parm),
      rownames(bounds),
      nrow(bounds),
      "object",
      "coefficient"
    )
  }
  if (!is.numeric(parm) && !is.logical(parm)) {
    fail_argument(parm, "parm", "the names or positions of coefficients")
  }
  bounds[seq_len(nrow(bounds))[parm], , drop = FALSE]
}

#' @rdname coef.loadstone_regression
#' @export
predict.loadstone_regression <- function(
  object,
  newdata = NULL,
  interval = c("none", "confidence", "prediction"),
  level = 0.95,
  ...,
  k = NULL,
  weights = NULL
) {
  object <- with_components(object, k)
  interval <- check_choice(interval, c("none", "confidence", "prediction"), "interval")
  if (!is.null(weights) && interval != "prediction") {
    fail("argument", "{.arg weights} has an effect only on prediction intervals.")
  }
  multiplier <- t_multiplier(object, level) * object$sigma
  finish <- function(values, table) {
    fit <- stats::setNames(values[, 1L] + object$intercept, rownames(values))
    if (interval == "none") {
      return(fit)
    }
    own <- if (is.null(weights)) table$weights %||% 1 else prediction_row_weights(weights, values)
    noise <- if (interval == "prediction") 1 / own else 0
    margin <- multiplier * sqrt(leverage(object, values[, -1L, drop = FALSE]) + noise)
    cbind(fit = fit, lwr = fit - margin, upr = fit + margin)
  }
  if (is.null(newdata)) {
    check_no_newdata(...)
    map <- cbind(object$slopes, if (interval != "none") object$root)
    values <- times_scores(fit_scores(object$pca), map)
    return(stats::napredict(object$na.action, finish(values, list(weights = object[["weights"]]))))
  }
  map <- prediction_weights(object, interval != "none")
  in_spark <- spark_fitted(object, interval, multiplier, weights)
  result <- score_rows(object$pca, newdata, map, ..., .finish = finish, .in_spark = in_spark)
  if (!is.data.frame(newdata) || NROW(result) != nrow(newdata) || !is.null(own_row_names(result))) {
    return(result)
  }
  names <- row.names(newdata)
  if (is.matrix(result)) `rownames<-`(result, names) else stats::setNames(result, names)
}

# From centred and scaled rows to the fit less its intercept and, `with_root`, to the
# scores times fit$root.
prediction_weights <- function(fit, with_root) {
  times_scores(fit$pca$rotation, cbind(fit$slopes, if (with_root) fit$root))
}

prediction_row_weights <- function(weights, values) {
  rows <- list(n = nrow(values), row_names = rownames(values))
  check_weights(if (length(weights) == 1L) rep(weights, rows$n) else weights, rows, min_rows = 0L)
}

row_values <- function(fit, field) {
  fit[[field]] %||% fail("value", "A fit to a summary or covariance matrix has no rows.")
}

#' @rdname coef.loadstone_regression
#' @export
fitted.loadstone_regression <- function(object, ..., k = NULL) {
  check_no_dots(...)
  object <- with_components(object, k)
  stats::napredict(object$na.action, row_values(object, "fitted.values"))
}

#' @rdname coef.loadstone_regression
#' @importFrom stats residuals
#' @export
residuals.loadstone_regression <- function(object, ..., k = NULL) {
  check_no_dots(...)
  object <- with_components(object, k)
  stats::naresid(object$na.action, row_values(object, "residuals"))
}

#' @rdname coef.loadstone_regression
#' @importFrom stats nobs
#' @export
nobs.loadstone_regression <- function(object, ...) object$pca$n

#' @rdname coef.loadstone_regression
#' @importFrom stats sigma
#' @export
sigma.loadstone_regression <- function(object, ...) object$sigma
