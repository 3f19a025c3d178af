# The scaling as the core takes it. `center` and `scale` are each a flag or a number
# for each column, and `scale` may be "binomial".
scaling_request <- function(given, defaults, input) {
  table <- input$table
  center <- if ("center" %in% names(given)) given$center else TRUE
  scale <- if ("scale." %in% names(given)) given$scale. else defaults$scale. %||% FALSE
  if (!is_flag(center)) {
    center <- per_column(center, input, "center", "TRUE, FALSE or a number for each column")
  }
  if (!is_flag(scale) && !identical(scale, "binomial")) {
    expected <- "TRUE, FALSE, \"binomial\" or a number for each column"
    scale <- per_column(scale, input, "scale.", expected)
    if (any(scale == 0)) {
      fail("value", "{.arg scale.} is zero for column {label(which.max(scale == 0), table$names)}.")
    }
  }
  if (!is.null(table$unknown) && (!isTRUE(center) || !is_flag(scale))) {
    check_known(table, c("center", "sd", if (!isTRUE(center)) "n.obs"))
  }
  list(
    center = center,
    scale = scale,
    constant = check_constant(given$constant, scale, defaults$constant),
    clip = if (!is.null(given$clip)) check_clip(given$clip, input$missing)
  )
}

# Values without names may be for the chosen variables, or for all that there were.
per_column <- function(values, input, arg, expected) {
  table <- input$table
  blueprint <- input$blueprint
  by_place <- is.null(names(values)) || is.null(table$names) || !is.null(blueprint$names)
  if (by_place && identical(length(values), blueprint$width) && length(values) != table$p) {
    values <- unname(values[blueprint$columns])
  }
  per_variable(values, table$names, table$p, arg, expected)
}

check_constant <- function(constant, scale, default) {
  if (is.null(constant)) {
    return(default %||% "fail")
  }
  constant <- check_choice(constant, c("fail", "drop"), "constant")
  if (constant == "drop" && !isTRUE(scale) && !is.character(scale)) {
    fail(
      "argument",
      "{.arg constant} has no effect unless the variables are scaled by their own spread.",
      i = "Leave it out, or use {.code scale. = TRUE}."
    )
  }
  constant
}

check_clip <- function(clip, missing) {
  if (!is.numeric(clip) || length(clip) != 1L || !isTRUE(clip > 0)) {
    fail_argument(clip, "clip", "a positive number")
  }
  if (missing == "pairwise") {
    fail(
      "argument",
      "{.arg clip} has no meaning with {.code missing = \"pairwise\"}.",
      i = "Each pair of variables is centred on its own rows, so a value has no one size to cap."
    )
  }
  clip
}

# The centre and scale of a fit as numbers, also where it has none.
fit_scaling <- function(fit) {
  # Every `$` on a classed list looks for a method.
  fit <- check_format(unclass(fit))
  p <- nrow(fit$rotation)
  unknown <- c(center = anyNA(fit$center), sd = anyNA(fit$scale))
  if (any(unknown)) {
    fail(
      "value",
      "The fit does not know the variables' {c('means', 'standard deviations')[unknown]}.",
      i = "Give {.arg {names(which(unknown))}} to {.fn pca_cov}."
    )
  }
  scaling <- list(
    center = if (isFALSE(fit$center)) numeric(p) else fit$center,
    scale = if (isFALSE(fit$scale)) rep.int(1, p) else fit$scale,
    center_low = if (!isFALSE(fit$center)) fit$center_low,
    clip = fit$blueprint$clip
  )
  if (length(scaling$center) != p || length(scaling$scale) != p) {
    fail("type", "The fit was altered: it needs a centre and a scale for each of {p} variables.")
  }
  scaling
}

fit_means <- function(fit) {
  means <- fit$blueprint$means %||% if (!isFALSE(fit$center)) fit_scaling(fit)$center
  means %||% fail("value", "The fit does not know the variables' means.", i = "Fit it anew.")
}
