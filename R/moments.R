new_moments <- function(core, names) {
  structure(
    list(
      n = core$n,
      center = stats::setNames(core$center[, 1L], names),
      center_low = core$center[, 2L],
      factor = core_set_dimnames(core$factor, list(NULL, names)),
      format_version = 1L
    ),
    class = "loadstone_moments"
  )
}

# The summary of the rows behind a published matrix.
covariance_moments <- function(x) {
  covariance <- as_covariance(x)
  lacking <- c(
    n.obs = is.na(covariance$n), center = anyNA(covariance$center), sd = anyNA(covariance$sd)
  )
  if (any(lacking)) {
    fail("value", "A covariance list needs {.field {names(which(lacking))}} to stand in for rows.")
  }
  fit_covariance(covariance, scale = FALSE, rank = 1L)
  factor <- checked(core_covariance_factor(covariance$cov)) * sqrt(covariance$n - 1)
  center <- cbind(unname(covariance$center), 0)
  new_moments(list(n = covariance$n, center = center, factor = factor), rownames(covariance$cov))
}

# What checks and messages need to know of a summary.
moments_table <- function(moments, arg = "x") {
  list(n = moments$n, p = length(moments$center), names = names(moments$center), arg = arg)
}

select_moments <- function(moments, positions) {
  moments$center <- moments$center[positions]
  moments$center_low <- moments$center_low[positions]
  moments$factor <- moments$factor[, positions, drop = FALSE]
  moments
}

fit_moments <- function(moments, center, scale, rank = NULL, tol = NULL, method = "auto") {
  table <- check_extent(moments_table(moments), min_rows = if (isTRUE(center)) 2L else 1L)
  request <- scaling_request(center, scale, table)
  rank <- check_rank(rank, min(table$n, table$p))
  new_fit(checked(core_fit_summary(moments, request, method, rank, check_tol(tol)), table), table, request)
}
