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
    contribution = percent_of_columns(scores, fit[["weights"]])
  )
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
