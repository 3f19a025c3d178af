#' Diagnostics of a principal component regression
#'
#' These work as they do for [stats::lm()] on the first `k` scores, taking the components
#' as given. `anova()` adds the components one at a time or, given several regressions of
#' the same response on the same components, compares them.
#'
#' @param model,object A result of [pca_regress()].
#' @param k `NULL` for the regression's own, or a whole number of components up to its `max_k`.
#' @param ... For `anova()`, further regressions. Otherwise empty.
#' @return As for [stats::lm()]. [stats::AIC()] and [stats::BIC()] work through `logLik()`.
#' @examples
#' fit <- pca_regress(mpg ~ ., mtcars, k = 3, scale. = TRUE)
#' head(sort(cooks.distance(fit), decreasing = TRUE), 3)
#' anova(fit)
#' AIC(fit)
#' @importFrom stats hatvalues
#' @export
hatvalues.loadstone_regression <- function(model, ..., k = NULL) {
  check_no_dots(...)
  model <- with_components(model, k)
  hat <- by_weighty_row(model, hat_values(model))
  replace(hat, is.na(hat), 0)
}

row_weights <- function(fit) fit[["weights"]] %||% rep(1, length(row_values(fit, "residuals")))

hat_values <- function(fit) {
  row_weights(fit) * leverage(fit, times_scores(fit_scores(fit$pca), fit$root))
}

# A row that the fit passes through has no residual to standardise.
standardized_residuals <- function(fit, hat = hat_values(fit)) {
  left <- replace(1 - hat, hat > 1 - 1e-12, NaN)
  sqrt(row_weights(fit)) * fit$residuals / (fit$sigma * sqrt(left))
}

# As lm() does, pads for na.exclude() and leaves out the rows of weight zero.
by_weighty_row <- function(fit, values) {
  names(values) <- names(fit$residuals)
  values <- stats::naresid(fit$na.action, values)
  weightless <- which(stats::naresid(fit$na.action, row_weights(fit)) == 0)
  if (length(weightless) > 0L) values[-weightless] else values
}

#' @rdname hatvalues.loadstone_regression
#' @importFrom stats rstandard
#' @export
rstandard.loadstone_regression <- function(model, ..., k = NULL) {
  check_no_dots(...)
  model <- with_components(model, k)
  by_weighty_row(model, standardized_residuals(model))
}

#' @rdname hatvalues.loadstone_regression
#' @importFrom stats cooks.distance
#' @export
cooks.distance.loadstone_regression <- function(model, ..., k = NULL) {
  check_no_dots(...)
  model <- with_components(model, k)
  hat <- hat_values(model)
  by_weighty_row(model, standardized_residuals(model, hat)^2 * hat / (1 - hat) / (model$k + 1))
}

#' @rdname hatvalues.loadstone_regression
#' @importFrom stats deviance
#' @export
deviance.loadstone_regression <- function(object, ..., k = NULL) {
  check_no_dots(...)
  object <- with_components(object, k)
  if (object$df.residual > 0) object$sigma^2 * object$df.residual else 0
}

#' @rdname hatvalues.loadstone_regression
#' @importFrom stats logLik
#' @export
logLik.loadstone_regression <- function(object, ..., k = NULL) {
  check_no_dots(...)
  object <- with_components(object, k)
  weights <- object[["weights"]]
  if (is.null(weights) && !is.null(object$path$summary[["weight"]])) {
    fail("value", "The likelihood needs each row's weight, which a summary does not keep.")
  }
  n <- object$pca$n
  value <- sum(log(c(1, weights[weights > 0]))) - n * (log(2 * pi * deviance(object) / n) + 1)
  structure(value / 2, nall = n, nobs = n, df = object$k + 2, class = "logLik")
}

#' @rdname hatvalues.loadstone_regression
#' @importFrom stats anova
#' @export
anova.loadstone_regression <- function(object, ..., k = NULL) {
  fits <- list(with_components(object, k), ...)
  table <- if (length(fits) == 1L) sequential_tests(fits[[1L]]) else nested_tests(fits)
  heading <- c("Analysis of Variance Table\n", paste("Response:", object$response))
  structure(table, heading = heading, class = c("anova", "data.frame"))
}

# The slopes are root %*% effects, and each squared effect is what a component adds.
sequential_tests <- function(fit) {
  squares <- c(if (fit$k > 0L) backsolve(fit$root, fit$slopes)^2, deviance(fit))
  df <- c(rep(1L, fit$k), fit$df.residual)
  f <- c(squares[seq_len(fit$k)] / fit$sigma^2, NA)
  data.frame(
    Df = df,
    "Sum Sq" = squares,
    "Mean Sq" = squares / df,
    "F value" = f,
    "Pr(>F)" = stats::pf(f, 1, max(fit$df.residual, 1), lower.tail = FALSE),
    row.names = c(component_names(fit$k), "Residuals"),
    check.names = FALSE
  )
}

nested_tests <- function(fits) {
  total <- function(fit) deviance(fit) / (1 - fit$r.squared)
  traits <- function(fit) c(fit$pca$n, fit$pca$total_variance, fit$pca$sdev[1L], total(fit))
  for (fit in fits[-1L]) {
    check_class(fit, "loadstone_regression", "...", "further results of pca_regress()")
    if (!isTRUE(all.equal(traits(fit) / traits(fits[[1L]]), rep(1, 4L)))) {
      fail("value", "Regressions can be compared only on the same response and components.")
    }
  }
  df <- vapply(fits, function(fit) as.double(fit$df.residual), 1)
  squares <- vapply(fits, deviance, 1)
  steps <- c(NA, -diff(df))
  gains <- c(NA, -diff(squares))
  f <- ifelse(steps == 0, NA, gains / steps / fits[[which.min(df)]]$sigma^2)
  data.frame(
    Res.Df = df,
    RSS = squares,
    Df = steps,
    "Sum of Sq" = gains,
    F = f,
    "Pr(>F)" = stats::pf(f, pmax(abs(steps), 1), max(min(df), 1), lower.tail = FALSE),
    row.names = as.character(seq_along(fits)),
    check.names = FALSE
  )
}
