# The covariance of each centred, scaled variable with each score at unit variance.
fit_structure <- function(fit, components = seq_len(ncol(fit$rotation))) {
  fit[["structure"]][, components, drop = FALSE] %||%
    (fit$rotation[, components, drop = FALSE] *
      rep(fit$sdev[components], each = nrow(fit$rotation)))
}

# A constant variable has no correlations.
variable_correlations <- function(structure, fit) {
  structure / replace(fit$column_sd, fit$column_sd == 0, NA)
}

variable_contributions <- function(fit) {
  correlation <- variable_correlations(fit_structure(fit), fit)
  list(
    correlation = correlation,
    cos2 = correlation^2,
    contribution = percent_of_columns(fit$rotation)
  )
}

row_contributions <- function(fit) {
  scores <- fit_scores(fit)
  cos2 <- checked(core_squared_cosines(scores, fit$rotation, fit[["distance"]]))
  list(
    cos2 = core_set_dimnames(cos2, dimnames(scores)),
    contribution = percent_of_columns(scores, counted_weights(fit))
  )
}

# A row that a fit set aside makes none of its components.
counted_weights <- function(fit) {
  if (is.null(fit[["kept"]])) fit[["weights"]] else (fit[["weights"]] %||% 1) * fit$kept
}

percent_of_columns <- function(values, weights = NULL) {
  core_set_dimnames(checked(core_contributions(values, weights)), dimnames(values))
}

# The positions of the largest sizes, largest first.
largest <- function(sizes, count) {
  utils::head(order(sizes, decreasing = TRUE, na.last = NA), count)
}

# long_table() of a list of matrices, or only of each component's `top` rows by the matrix `size`.
ranked_table <- function(key, parts, size, top) {
  if (is.null(top)) {
    return(do.call(long_table, c(list(key), parts)))
  }
  cells <- top_cells(size, check_count(top, "top"))
  keys <- list(labels_or_positions(size)[cells[, 1L]], as.double(cells[, 2L]))
  new_tibble(c(stats::setNames(keys, c(key, "PC")), lapply(parts, `[`, cells)))
}

# The rows and columns of the `count` largest magnitudes in each column.
top_cells <- function(values, count) {
  rows <- lapply(seq_len(ncol(values)), function(j) largest(abs(unname(values[, j])), count))
  cbind(as.integer(unlist(rows)), rep.int(seq_along(rows), lengths(rows)))
}

labels_or_positions <- function(values) rownames(values) %||% seq_len(nrow(values))

# With z a centred, scaled row, t = V'z its scores, C their covariance and e what they leave
# of z, T2 is the sum of z * V C^-1 t and Q that of e^2. Each result has a column for each row.
outlier_terms <- function(fit, newdata, k, max_rows = Inf) {
  k <- outlier_components(fit, k)
  kept <- seq_len(k)
  table <- if (!is.null(newdata)) new_rows(fit, newdata)
  if ((table$n %||% nrow(fit_scores(fit))) > max_rows) {
    fail("size", "The plot shows at most {max_rows} rows.", i = "Pass those as {.arg newdata}.")
  }
  directions <- fit$rotation[, kept, drop = FALSE]
  if (is.null(newdata)) {
    scores <- fit_scores(fit)[, kept, drop = FALSE]
    rows <- rows_from_scores(fit)
  } else {
    scores <- project(fit, table, directions)
    rows <- checked(core_rows_as_columns(check_extent(table, 1L), fit_scaling(fit)), table)
  }
  dimnames(rows) <- list(rownames(directions), rownames(scores))
  residual <- rows - checked(core_tcrossprod(loading_span(fit, k)$dual, scores))
  gradient <- if (is.null(fit[["score_covariance"]])) {
    directions / rep(fit$sdev[kept]^2, each = nrow(directions))
  } else {
    t(solve(fit$score_covariance[kept, kept, drop = FALSE], t(directions), tol = 0))
  }
  t2 <- rows * checked(core_tcrossprod(gradient, scores))
  list(t2 = t2, q = residual^2, residual = residual, k = k)
}

# The centred, scaled rows as columns, which only the scores of every component can give.
rows_from_scores <- function(fit) {
  if (!is.null(fit[["distance"]])) {
    fail("value", "A fit that dropped components needs the rows as {.arg newdata}.")
  }
  checked(core_tcrossprod(loading_span(fit, ncol(fit$rotation))$dual, fit_scores(fit)))
}

# `top` keeps the variables that make most of either distance of each row.
outlier_table <- function(fit, newdata = NULL, k = NULL, top = NULL) {
  terms <- outlier_terms(fit, newdata, k)[c("t2", "q", "residual")]
  cells <- if (is.null(top)) {
    arrayInd(seq_along(terms$q), dim(terms$q))
  } else {
    share <- function(values) values / rep(colSums(values), each = nrow(values))
    # The Q of a row that the components rebuild is rounding.
    has_q <- rep(colSums(terms$q) > 1e-20 * fit$total_variance, each = nrow(terms$q))
    top_cells(
      pmax(share(terms$t2), has_q * share(terms$q), 0, na.rm = TRUE),
      check_count(top, "top")
    )
  }
  keys <- list(
    row = labels_or_positions(t(terms$q[0L, , drop = FALSE]))[cells[, 2L]],
    column = labels_or_positions(terms$q)[cells[, 1L]]
  )
  new_tibble(c(keys, lapply(terms, `[`, cells)))
}
