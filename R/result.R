# `core` is what the core returns: `fit` (sdev, center, scale, total_variance),
# `rotation`, `x` and `method`. Changing it in place would copy the scores, so
# the names go on through a binding.
new_fit <- function(core, table, request, class = c("loadstone_fit", "loadstone", "prcomp")) {
  components <- component_names(ncol(core$rotation))
  center <- core$fit$center[, 1L]
  scale <- core$fit$scale
  names(center) <- names(scale) <- table$names
  fit <- list(
    sdev = core$fit$sdev,
    rotation = core_set_dimnames(core$rotation, list(table$names, components)),
    center = if (isFALSE(request$center)) FALSE else center,
    scale = if (isFALSE(request$scale)) FALSE else scale,
    x = NULL,
    total_variance = core$fit$total_variance,
    n = table$n,
    method = core$method,
    center_low = core$fit$center[, 2L],
    format_version = 1L
  )
  fit$x <- if (NROW(core$x) > 0L) core_set_dimnames(core$x, list(table$row_names, components))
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
  fit[["x"]] %||% fail(
    "value",
    "The fit holds no scores.",
    i = "Fit rows of data with {.code retx = TRUE}, or pass {.arg newdata} where it is accepted."
  )
}
