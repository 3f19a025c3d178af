# The layout of saved results. Each version only adds fields to the one before it.
format_version <- 2L

full_class <- c("loadstone_fit", "loadstone", "prcomp")

check_format <- function(result, arg = "object") {
  version <- .subset2(result, "format_version")
  if (!is.null(version) && !isTRUE(version %in% seq_len(format_version))) {
    fail(
      "type",
      "{.arg {arg}} was saved in a format that this version of loadstone cannot read.",
      i = "Update the package."
    )
  }
  result
}

# What the core estimates. `solver` is a list with a `name`; see bridge_estimate.cpp.
estimation_spec <- function(input, solver, rank = NULL, ..., rank_arg = "rank.", imputed = rank) {
  preparation <- correlation_strategy(input, gap_strategy(input, imputed, rank_arg))
  c(input$request, list(preparation = preparation, solver = solver, rank = rank, ...))
}

# The one way out: estimates, and makes the fit. `class` replaces the solver's own.
fit_input <- function(input, spec, retx = TRUE, class = NULL) {
  table <- input$table
  core <- core_estimate(table, spec, retx && is.null(table$summarized))
  core <- checked(core, constant_advice(table))
  if (length(core$variables) > 0L) {
    input <- keep_variables(input, core$variables)
  }
  fit <- new_fit(core, input$table, spec, class = NULL)
  if (length(core$notes) > 0L || !is.null(core$model) || !is.null(input$correlation)) {
    fit <- c(fit, strategy_fields(core, fit, input))
  }
  fit$blueprint <- c(
    input$blueprint,
    if (!is.null(table$coding)) list(coding = table$coding(input$table)),
    if (!is.null(core$recodings)) core["recodings"],
    if (!isTRUE(spec$center)) core["means"]
  )
  if (!is.null(table$weights) && !is.null(core$x)) {
    fit$weights <- table$weights
  }
  if (!is.null(input$na.action)) {
    fit$na.action <- input$na.action
    # Under na.exclude(), the rows that were left out come back with missing values.
    for (field in intersect(c("x", "distance", "weights", "kept"), names(fit))) {
      fit[[field]] <- stats::napredict(input$na.action, fit[[field]])
    }
  }
  class(fit) <- class %||% if (core$has_all_values) full_class else c("loadstone_top", "loadstone")
  fit
}

constant_advice <- function(table) {
  table$constant_advice <- table$constant_advice %||%
    "Use `constant = \"drop\"` to leave such variables out."
  table
}

# The fields for what the strategies reported.
strategy_fields <- function(core, fit, input) {
  fields <- list()
  fields$residuals <- core$notes$residuals
  fields$imputation <- describe_imputation(core, input)
  fields$kept <- kept_rows(core$notes$kept, input$table)
  fields$correlation <- input$correlation
  fields$description <- correlation_descriptions[[input$correlation %||% "pearson"]]
  c(fields, correlated_fields(core$notes, fit, input))
}

keep_variables <- function(input, positions) {
  input$blueprint <- remember_columns(input$blueprint, input$table, positions)
  input$table <- select_columns(input$table, positions)
  for (part in c("center", "scale")) {
    if (is.numeric(input$request[[part]])) input$request[[part]] <- input$request[[part]][positions]
  }
  input
}

# Which of an input's variables a fit of it kept.
fitted_positions <- function(input, fit) {
  all <- seq_len(input$table$p)
  if (nrow(fit$rotation) == length(all)) {
    return(all)
  }
  match(fit$blueprint$columns, input$blueprint$columns %||% all)
}

fitted_variables <- function(input, fit) {
  kept <- fitted_positions(input, fit)
  if (length(kept) < input$table$p) keep_variables(input, kept) else input
}

# `core` is what the core returns: `fit` (sdev and the columns' moments), `rotation`,
# `x`, `distance` and `method`. Changing it in place would copy the scores, so
# the names go on through a binding.
new_fit <- function(core, table, request, class = full_class) {
  components <- component_names(dim(core$rotation)[2L])
  columns <- core$fit
  center <- columns$center[, 1L]
  scale <- columns$scale
  n <- table$n
  if (!is.null(table$weights) || !is.null(table$copies)) {
    n <- if (columns$n <= .Machine$integer.max) as.integer(columns$n) else columns$n
  }
  if (!is.null(table$unknown)) {
    center[] <- if ("center" %in% table$unknown) NA else center
    scale[] <- if ("sd" %in% table$unknown) NA else scale
    n <- if ("n.obs" %in% table$unknown) NA_integer_ else n
  }
  names(center) <- names(scale) <- table$names
  fit <- list(
    sdev = columns$sdev,
    rotation = core_set_dimnames(core$rotation, list(table$names, components)),
    center = if (isFALSE(request$center)) FALSE else center,
    scale = if (isFALSE(request$scale) && !"sd" %in% table$unknown) FALSE else scale,
    x = NULL,
    total_variance = columns$total_variance,
    n = n,
    method = core$method,
    n_effective = if (is.na(n)) NA_real_ else columns$n_effective %||% as.double(n),
    column_sd = columns$column_sd,
    center_low = columns$center[, 2L],
    format_version = format_version
  )
  fit$x <- if (!is.null(core$x)) core_set_dimnames(core$x, list(table$row_names, components))
  fit$distance <- core$distance
  fit$labels <- if (!is.null(table$labels)) stats::setNames(table$labels, table$names)
  class(fit) <- class
  fit
}

# Each component's share of the total variance.
variance_shares <- function(fit) {
  if (!inherits(check_format(fit), "prcomp")) {
    return(fit$sdev^2 / fit$total_variance)
  }
  relative <- (fit$sdev / fit$sdev[1L])^2
  relative / sum(relative)
}

# `fit$x` would partially match another field if the scores were absent.
fit_scores <- function(fit) {
  check_format(fit)[["x"]] %||%
    fail(
      "value",
      "The fit holds no scores.",
      i = "Fit rows of data with {.code retx = TRUE}, or pass {.arg newdata} where it is accepted."
    )
}

# How many of a fit's components stand above rounding.
fit_rank <- function(fit) {
  offsets <- if (anyNA(c(fit$center, fit$scale))) 0 else fit$center / fit_scaling(fit)$scale
  checked(core_rank(fit$sdev, fit$rotation, fit$column_sd, rep_len(offsets, nrow(fit$rotation))))
}

keep_components <- function(fit, k) {
  fit$rotation <- fit$rotation[, seq_len(k), drop = FALSE]
  fit
}

# The fewest components that hold a share of the variance.
count_to_share <- function(fit, share) checked(core_count_to_share(variance_shares(fit), share))
