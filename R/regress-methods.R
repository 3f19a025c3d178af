#' Methods for a principal component regression
#'
#' These work as they do for [stats::lm()]. Coefficients are in the
#' predictors' original units unless `type = "components"`. See [pca_regress()] for what the
#' standard errors and intervals describe.
#'
#' @param object,x A result of [pca_regress()].
#' @param type A string: `"original"` for the predictors, or `"components"` for the scores.
#' @param parm The names or positions of coefficients; by default, all.
#' @param level,conf.level A number between 0 and 1: the confidence level.
#' @param newdata A data frame, matrix or sparse matrix, or `NULL` for the fitted rows.
#' @param interval A string: `"none"`, `"confidence"` or `"prediction"`.
#' @param conf.int `TRUE` or `FALSE`: whether to add intervals.
#' @param data The data frame that was fitted, or `NULL`.
#' @param ... Must be empty, except for `plot()`, which passes it to [plot.default()].
#' @return As for [stats::lm()], with broom's column names in the tidiers.
#'   `summary()` has the tables `coefficients` and `components`, each with its
#'   variance inflation factors in `vif`. `plot()` draws the validation curve or,
#'   if there is none, the response against the fitted values.
#' @examples
#' fit <- pca_regress(mpg ~ ., mtcars, scale. = TRUE, folds = "loo")
#' coef(fit)
#' confint(fit, type = "components")
#' tidy(fit, conf.int = TRUE)
#' glance(fit)
#' plot(fit)
#' @importFrom stats coef
#' @export
coef.loadstone_regression <- function(object, type = c("original", "components"), ...) {
  check_no_dots(...)
  coefficient_parts(object, type)$estimate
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
  list(
    estimate = (map %*% fit$slopes)[, 1L] + first * fit$intercept,
    root = fit$sigma * cbind(first / sqrt(fit$pca$n), map %*% fit$root)
  )
}

coefficient_table <- function(fit, type) {
  parts <- coefficient_parts(fit, type)
  se <- sqrt(rowSums(parts$root^2))
  t <- parts$estimate / se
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
vcov.loadstone_regression <- function(object, type = c("original", "components"), ...) {
  # Callers written for lm() pass `complete`, which changes nothing here.
  if (!identical(names(list(...)), "complete")) {
    check_no_dots(...)
  }
  tcrossprod(coefficient_parts(object, type)$root)
}

#' @rdname coef.loadstone_regression
#' @importFrom stats confint
#' @export
confint.loadstone_regression <- function(
  object,
  parm,
  level = 0.95,
  type = c("original", "components"),
  ...
) {
  check_no_dots(...)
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
  bounds[parm, , drop = FALSE]
}

#' @rdname coef.loadstone_regression
#' @export
predict.loadstone_regression <- function(
  object,
  newdata = NULL,
  interval = c("none", "confidence", "prediction"),
  level = 0.95,
  ...
) {
  check_no_dots(...)
  interval <- check_choice(interval, c("none", "confidence", "prediction"), "interval")
  kept <- seq_len(object$k)
  weights <- cbind(object$slopes, if (interval != "none") object$root)
  values <- if (is.null(newdata)) {
    stats::napredict(object$na.action, fit_scores(object$pca)[, kept, drop = FALSE] %*% weights)
  } else {
    weights <- object$pca$rotation[, kept, drop = FALSE] %*% weights
    project(object$pca, new_rows(object$pca, newdata), weights)
  }
  fit <- stats::setNames(values[, 1L] + object$intercept, rownames(values))
  if (is.data.frame(newdata)) {
    names(fit) <- row.names(newdata)
  }
  if (interval == "none") {
    return(fit)
  }
  leverage <- 1 / object$pca$n + rowSums(values[, -1L, drop = FALSE]^2)
  margin <- t_multiplier(object, level) * object$sigma * sqrt(leverage + (interval == "prediction"))
  cbind(fit = fit, lwr = fit - margin, upr = fit + margin)
}

row_values <- function(fit, field) {
  fit[[field]] %||% fail("value", "A fit to a summary or covariance matrix has no rows.")
}

#' @rdname coef.loadstone_regression
#' @export
fitted.loadstone_regression <- function(object, ...) {
  check_no_dots(...)
  stats::napredict(object$na.action, row_values(object, "fitted.values"))
}

#' @rdname coef.loadstone_regression
#' @importFrom stats residuals
#' @export
residuals.loadstone_regression <- function(object, ...) {
  check_no_dots(...)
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

#' @rdname coef.loadstone_regression
#' @export
tidy.loadstone_regression <- function(
  x,
  type = c("original", "components"),
  conf.int = FALSE,
  conf.level = 0.95,
  ...
) {
  check_no_dots(...)
  table <- coefficient_table(x, type)
  columns <- c(list(rownames(table)), lapply(1:4, function(j) unname(table[, j])))
  names(columns) <- c("term", "estimate", "std.error", "statistic", "p.value")
  if (check_flag(conf.int, "conf.int")) {
    margin <- t_multiplier(x, conf.level, "conf.level") * columns$std.error
    columns[c("conf.low", "conf.high")] <- list(
      columns$estimate - margin,
      columns$estimate + margin
    )
  }
  new_tibble(columns)
}

#' @rdname coef.loadstone_regression
#' @export
glance.loadstone_regression <- function(x, ...) {
  check_no_dots(...)
  df <- x$df.residual
  statistic <- x$statistic
  new_tibble(list(
    r.squared = x$r.squared,
    adj.r.squared = 1 - (1 - x$r.squared) * (x$pca$n - 1) / df,
    sigma = x$sigma,
    statistic = statistic,
    p.value = stats::pf(statistic, x$k, df, lower.tail = FALSE),
    df = x$k,
    df.residual = df,
    nobs = x$pca$n,
    k = x$k,
    rmsep = c(x$cv$rmsep[x$cv$k == x$k], NA_real_)[1L]
  ))
}

#' @rdname coef.loadstone_regression
#' @export
augment.loadstone_regression <- function(
  x,
  data = NULL,
  newdata = NULL,
  interval = c("none", "confidence", "prediction"),
  conf.level = 0.95,
  ...
) {
  check_no_dots(...)
  added <- cbind(predict(x, newdata, interval, conf.level))
  colnames(added) <- c(".fitted", ".lower", ".upper")[seq_len(ncol(added))]
  if (is.null(newdata)) {
    added <- cbind(added, .resid = residuals(x))
    if (!is.null(data)) added <- align_rows(added, data, x$na.action)
  } else if (is.data.frame(newdata) && is.numeric(newdata[[x$response]])) {
    added <- cbind(added, .resid = newdata[[x$response]] - added[, 1L])
  }
  bind_to_data(newdata %||% data, added)
}

#' @rdname coef.loadstone_regression
#' @export
plot.loadstone_regression <- function(x, ...) {
  cv <- x$cv
  if (is.null(cv)) {
    values <- fitted(x)
    base_plot(values, values + residuals(x), list(xlab = "Fitted", ylab = x$response), ...)
    graphics::abline(0, 1, lty = 2L)
  } else {
    limits <- range(cv$rmsep - cv$se, cv$rmsep + cv$se)
    base_plot(
      cv$k,
      cv$rmsep,
      list(xlab = "Components", ylab = "RMSEP", type = "b", ylim = limits),
      ...
    )
    graphics::segments(cv$k, cv$rmsep - cv$se, y1 = cv$rmsep + cv$se)
    graphics::abline(v = x$k, lty = 2L)
  }
  invisible(x)
}
