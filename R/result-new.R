# `core` is what the core returns: `fit` (sdev and the columns' moments), `rotation`,
# `x`, `distance` and `method`. Changing it in place would copy the scores, so
# the names go on through a binding.
new_fit <- function(core, table, request, class = c("loadstone_fit", "loadstone", "prcomp")) {
  components <- component_names(dim(core$rotation)[2L])
  columns <- core$fit
  center <- columns$center[, 1L]
  scale <- columns$scale
  names(center) <- names(scale) <- table$names
  fit <- list(
    sdev = columns$sdev,
    rotation = core_set_dimnames(core$rotation, list(table$names, components)),
    center = if (is.numeric(request$center) || request$center) center else FALSE,
    scale = if (is.numeric(request$scale) || request$scale) scale else FALSE,
    x = NULL,
    total_variance = columns$total_variance,
    n = table$n,
    method = core$method,
    column_sd = columns$column_sd,
    center_low = columns$center[, 2L],
    format_version = 1L
  )
  fit$x <- if (NROW(core$x) > 0L) core_set_dimnames(core$x, list(table$row_names, components))
  fit$distance <- core$distance
  class(fit) <- class
  fit
}

# Each component's share of the total variance.
variance_shares <- function(fit) {
  if (!inherits(fit, "prcomp")) {
    return(fit$sdev^2 / fit$total_variance)
  }
  relative <- (fit$sdev / fit$sdev[1L])^2
  relative / sum(relative)
}

# `fit$x` would partially match another field if the scores were absent.
fit_scores <- function(fit) {
  fit[["x"]] %||%
    fail(
      "value",
      "The fit holds no scores.",
      i = "Fit rows of data with {.code retx = TRUE}, or pass {.arg newdata} where it is accepted."
    )
}

# How many of a fit's components stand above rounding.
fit_rank <- function(fit) {
  offsets <- if (anyNA(c(fit$center, fit$scale))) 0 else abs(fit$center / fit_scaling(fit)$scale)
  as.integer(checked(core_rank(
    fit$sdev,
    fit$rotation,
    (fit$column_sd + offsets) * (fit$column_sd > 0)
  )))
}

keep_components <- function(fit, k) {
  fit$rotation <- fit$rotation[, seq_len(k), drop = FALSE]
  fit
}

# Gives a fit without scores those of the rows in `table`.
add_scores <- function(fit, table) {
  scores <- project(fit, table)
  fields <- append(unclass(fit), list(x = scores), after = 4L)
  if (ncol(scores) < length(fit$sdev) || inherits(fit, "loadstone_top")) {
    fields$distance <- distances(fit, table, scores)
  }
  structure(fields, class = class(fit))
}

# The fewest components that hold a share of the variance.
count_to_share <- function(fit, share) {
  min(sum(cumsum(variance_shares(fit)) < share - 1e-12) + 1L, length(fit$sdev))
}
