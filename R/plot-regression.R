# The first type is the default: the validation curve, unless there is none or rows are given.
regression_builders <- function(fit, arguments) {
  builders <- list(
    validation = validation_figure,
    observed = observed_figure,
    residuals = residuals_figure,
    qq = qq_figure,
    influence = influence_figure,
    coefficients = coefficients_figure
  )
  if (is.null(fit[["cv"]]) || !is.null(arguments[["newdata"]])) {
    first <- if (is.null(fit$pca[["x"]]) && is.null(arguments[["newdata"]])) 6L else 2L
    builders <- builders[union(first, seq_along(builders))]
  }
  builders
}

validation_figure <- function(fit, max_components = NULL) {
  cv <- fit[["cv"]] %||%
    fail("value", "The fit was not cross-validated.", i = "Give {.arg folds} to {.fn pca_regress}.")
  cv <- cv[cv$k <= check_count(max_components %||% max(cv$k, 1L), "max_components"), ]
  along <- function(kind, ...) mark(kind, x = cv$k, ..., ink = inks[["blue"]], beside = cv)
  new_figure(
    list(
      along("band", y = cv$rmsep - cv$se, yend = cv$rmsep + cv$se),
      along("line", y = cv$rmsep),
      if (nrow(cv) <= 61L) along("points", y = cv$rmsep),
      mark("vertical", x = fit$k)
    ),
    "Components",
    "Cross-validated RMSEP",
    counts = TRUE,
    caption = "Band: one standard error. Dashed line: the chosen k.",
    title = sprintf("k = %d", fit$k)
  )
}

# Points with the names of the `max_labels` that are largest in `size`.
diagnostic_marks <- function(x, y, size, max_labels, beside) {
  worst <- most_prominent(unname(size), max_labels)
  blue <- inks[["blue"]]
  c(
    list(mark("points", x = x, y = y, ink = blue, beside = beside, style = point_style(length(x)))),
    named_points(x, y, names(size) %||% seq_along(size), worst, blue)
  )
}

observed_figure <- function(fit, newdata = NULL, y = NULL, max_labels = 0L) {
  if (is.null(newdata) && !is.null(y)) {
    fail("argument", "{.arg y} is the response of {.arg newdata}, which is missing.")
  }
  predicted <- if (is.null(newdata)) fitted(fit) else predict(fit, newdata)
  errors <- if (is.null(newdata)) residuals(fit) else new_response(fit, newdata, y) - predicted
  observed <- predicted + errors
  limits <- range(predicted, observed, na.rm = TRUE)
  table <- data.frame(predicted = unname(predicted), observed = unname(observed))
  new_figure(
    c(
      diagnostic_marks(predicted, observed, abs(errors), max_labels, table),
      list(mark("diagonal", x = 1, y = 0))
    ),
    if (is.null(newdata)) "Fitted" else "Predicted for new rows",
    "Observed",
    include = list(x = limits, y = limits),
    title = sprintf(
      "k = %d, %s = %s",
      fit$k,
      if (is.null(newdata)) "RMSE" else "RMSEP",
      format(sqrt(mean(errors^2, na.rm = TRUE)), digits = 3L)
    )
  )
}

new_response <- function(fit, newdata, y) {
  if (!is.null(y)) {
    if (!is.numeric(y) || length(y) != NROW(newdata)) {
      fail_argument(y, "y", "a number for each row of `newdata`")
    }
    return(as.double(plain_column(y, "y")))
  }
  rows <- augment(fit, newdata = newdata)
  if (is.null(rows[[".resid"]])) {
    fail(
      "names",
      "{.arg newdata} does not hold the response {.val {fit$response}}.",
      i = "Add that column, or give it as {.arg y}."
    )
  }
  rows$.fitted + rows$.resid
}

residuals_figure <- function(fit, max_labels = 3L) {
  fitted <- fitted(fit)
  errors <- residuals(fit)
  known <- which(!is.na(errors))
  trend <- stats::lowess(fitted[known], errors[known], iter = 0L)
  # A few hundred of its points draw the same curve.
  thinned <- unique(round(seq(1, length(known), length.out = 300L)))
  table <- data.frame(fitted = unname(fitted), residual = unname(errors))
  new_figure(
    c(
      diagnostic_marks(fitted, errors, abs(errors), max_labels, table),
      list(
        mark("horizontal", y = 0),
        mark("line", x = trend$x[thinned], y = trend$y[thinned], ink = inks[["red"]])
      )
    ),
    "Fitted",
    "Residual",
    title = sprintf("k = %d", fit$k)
  )
}

standard_residuals <- function(fit) {
  errors <- stats::rstandard(fit)
  if (!any(is.finite(errors))) {
    fail("value", "The fit leaves no residuals to standardise.", i = "Lower {.arg k}.")
  }
  errors
}

qq_figure <- function(fit, max_labels = 3L) {
  errors <- standard_residuals(fit)
  normal <- stats::qqnorm(errors, plot.it = FALSE)$x
  table <- data.frame(quantile = normal, std_residual = unname(errors))
  new_figure(
    c(
      diagnostic_marks(normal, errors, abs(errors), max_labels, table),
      list(mark("diagonal", x = 1, y = 0))
    ),
    "Normal quantile",
    "Standardised residual",
    title = sprintf("k = %d", fit$k)
  )
}

influence_figure <- function(fit, max_labels = 3L) {
  errors <- standard_residuals(fit)
  leverage <- stats::hatvalues(fit)
  cook <- stats::cooks.distance(fit)
  table <- list2DF(lapply(list(leverage = leverage, std_residual = errors, cook = cook), unname))
  new_figure(
    c(diagnostic_marks(leverage, errors, cook, max_labels, table), list(mark("horizontal", y = 0))),
    "Leverage",
    "Standardised residual",
    include = list(x = 0),
    caption = if (max_labels > 0L) "Labels: the largest Cook's distances.",
    title = sprintf("k = %d", fit$k)
  )
}

coefficients_figure <- function(fit, max_labels = NULL, curve = NULL) {
  slopes <- cbind(coef(fit)[-1L])
  figure <- profile_figure(slopes, NULL, "Coefficient", max_labels, curve)
  figure$title <- sprintf("k = %d", fit$k)
  figure
}

# A regression's figure, or those of several responses side by side.
regression_figure <- function(fits, type, arguments) {
  y <- arguments[["y"]]
  responses <- vapply(fits, `[[`, "", "response")
  figures <- lapply(seq_along(fits), function(i) {
    if (length(fits) > 1L && !is.null(y)) {
      arguments$y <- y[,
        match_variables(responses, length(fits), colnames(y), NCOL(y), "y")[i],
        drop = TRUE
      ]
    }
    build_chosen(fits[[i]], regression_builders(fits[[i]], arguments), type, "type", arguments)
  })
  figure <- join_figures(
    figures,
    make.unique(paste0(responses, ": ", vapply(figures, `[[`, "", "title")))
  )
  figure$columns <- if (identical(figure$marks[[1L]]$kind, "line")) ceiling(length(fits) / 4)
  figure
}
