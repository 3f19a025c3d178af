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

validation_figure <- function(fit, max_components = NULL, newdata = NULL, y = NULL) {
  most <- check_count(max_components %||% max(30L, 2L * fit$k), "max_components")
  cv <- fit[["cv"]][fit$cv$k <= most, ]
  test <- if (!is.null(newdata) || !is.null(y)) {
    ks <- if (is.null(fit[["path"]])) fit$k else 0:min(fit$max_k, most)
    error_table(fit, ks, newdata, y)
  }
  if (is.null(cv) && is.null(test)) {
    fail(
      "value",
      "The regression was not cross-validated.",
      i = "Give {.arg folds} to {.fn pca_regress}, or a test set as {.arg newdata}."
    )
  }
  series <- rep(c("Cross-validation", "New rows"), c(NROW(cv), NROW(test)))
  table <- data.frame(k = c(cv$k, test$k), rmsep = c(cv$rmsep, test$rmsep_test), series)
  series <- in_order(series)
  along <- function(kind, ...) {
    mark(kind, x = table$k, y = table$rmsep, colour = series, ..., beside = table)
  }
  band <- list(x = cv$k, y = cv$rmsep - cv$se, yend = cv$rmsep + cv$se, ink = inks[["blue"]])
  new_figure(
    list(
      along("points", style = list(size = min(1.5, 60 / max(table$k, 1)))),
      along("line", group = series),
      if (!is.null(cv)) do.call(mark, c("band", band)),
      mark("vertical", x = fit$k)
    ),
    "Components",
    if (is.null(test)) "Cross-validated RMSEP" else "RMSEP",
    colour = colour_key(series, legend = !is.null(test)),
    counts = TRUE,
    caption = c(if (!is.null(cv)) "Band: one standard error.", "Dashed line: the chosen k."),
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
  if (is.null(newdata)) {
    check_no_newdata(y = y)
    predicted <- fitted(fit)
    errors <- residuals(fit)
  } else {
    predicted <- predict(fit, check_at_hand(newdata))
    errors <- test_response(fit, newdata, y, cbind(predicted)) - predicted
  }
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
      "k = %d, %s %s",
      fit$k,
      if (is.null(newdata)) "RMSE" else "RMSEP",
      format(sqrt(mean(errors^2, na.rm = TRUE)), digits = 3L)
    )
  )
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
  first <- figure$marks[[1L]]
  if (first$kind == "line") {
    figure$columns <- ceiling(length(fits) / 4)
  } else if (first$kind == "bars" && all(table(first$data$y) == length(fits))) {
    figure$free <- "x"
  }
  figure
}
