# `center` and `scale.` as the core takes them: a flag, or a number for each column.
scaling_request <- function(center, scale, table) {
  expected <- "TRUE, FALSE or a number for each column"
  if (!is_flag(center)) {
    center <- per_variable(center, table$names, table$p, "center", expected)
  }
  if (!is_flag(scale)) {
    scale <- per_variable(scale, table$names, table$p, "scale.", expected)
    if (any(scale == 0)) {
      fail("value", "{.arg scale.} is zero for column {label(which.max(scale == 0), table$names)}.")
    }
  }
  list(center = center, scale = scale)
}

# The centre and scale of a fit as numbers, also where it has none.
fit_scaling <- function(fit) {
  # Every `$` on a classed list looks for a method.
  fit <- unclass(fit)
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
    center_low = if (!isFALSE(fit$center)) fit$center_low
  )
  if (length(scaling$center) != p || length(scaling$scale) != p) {
    fail("type", "The fit was altered: it needs a centre and a scale for each of {p} variables.")
  }
  scaling
}
