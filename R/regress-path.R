# A path holds all that the regressions of one response on 0 to `max_k` components need:
#   pca      the fit with that many components, and its scores if there are rows
#   summary  of those scores and, last, the response
#   y        the response, if there are rows
regression_paths <- function(input, pca, max_k) {
  pca <- keep_components(pca, max(max_k, 1L))
  table <- input$table
  scores <- seq_len(ncol(pca$rotation))
  y <- NULL
  if (isTRUE(table$summarized)) {
    both <- select_moments(table$summary, c(table$columns, input$response$columns))
    joint <- checked(core_summarize_scores(both, fit_scaling(pca), pca$rotation))
  } else {
    pca <- add_scores(pca, with_completion(table, pca, if (input$missing != "fail") input$missing))
    y <- table_matrix(input$response)
    both <- new_table("dense", list(pca$x, y), c(table$n, length(scores) + ncol(y)), NULL, "x")
    both$weights <- table$weights
    joint <- checked(core_summarize(both, FALSE))
  }
  joint <- new_moments(joint, NULL)
  paths <- lapply(seq_len(input$response$p), function(j) {
    list(
      pca = pca,
      summary = select_moments(joint, c(scores, length(scores) + j)),
      y = if (!is.null(y)) y[, j],
      response = input$response$names[j],
      max_k = as.integer(max_k)
    )
  })
  stats::setNames(paths, input$response$names)
}

# Gives a fit without scores those of the rows in `table`.
add_scores <- function(fit, table) {
  table$warns <- FALSE
  scores <- project(fit, table)
  fields <- append(unclass(fit), list(x = scores), after = 4L)
  if (ncol(scores) < nrow(fit$rotation)) {
    fields$distance <- distances(fit, table, scores)
  }
  fields$weights <- table$weights
  structure(fields, class = class(fit))
}

# The regression on the first k components of a path. `shared` does not depend on k.
new_regression <- function(path, k, shared) {
  k <- as.integer(k)
  summary <- path$summary
  found <- checked(core_least_squares(summary, k))
  n <- summary$n
  df <- if (n <= .Machine$integer.max) as.integer(n) - k - 1L else n - k - 1
  # Relative to the residuals, no square leaves the range of a double.
  unit <- max(abs(found$effects), found$residual_norm)
  explained <- sum((found$effects / unit)^2)
  left <- (found$residual_norm / unit)^2
  fit <- list(
    k = k,
    pca = first_components(path$pca, max(k, 1L)),
    intercept = found$intercept,
    slopes = found$slopes,
    root = found$root,
    component_vif = found$inflation,
    sigma = if (df > 0) found$residual_norm / sqrt(df) else NaN,
    r.squared = explained / (explained + left),
    statistic = if (k > 0L && df > 0) df * explained / k / left else NA_real_,
    df.residual = df,
    format_version = format_version,
    cv = shared$cv,
    vif = shared$vif,
    response = path$response
  )
  if (!is.null(path$y)) {
    fit$fitted.values <- times_scores(fit$pca$x, cbind(fit$slopes))[, 1L] + fit$intercept
    fit$residuals <- path$y - fit$fitted.values
  }
  fit$na.action <- shared$na.action
  fit$call <- shared$call
  fit$weights <- path$pca$weights
  fit$max_k <- path$max_k
  fit$path <- path
  structure(fit, class = "loadstone_regression")
}

# The leading scores times `weights`, which has a row for each of them.
times_scores <- function(scores, weights) {
  padded <- cbind(t(weights), matrix(0, ncol(weights), ncol(scores) - nrow(weights)))
  core_set_dimnames(checked(core_tcrossprod(scores, padded)), list(rownames(scores), NULL))
}

# A fit cut to k components. What their scores lose, their distances gain.
first_components <- function(pca, k) {
  scores <- pca[["x"]]
  if (k < ncol(pca$rotation) && !is.null(scores)) {
    pca$distance <- checked(core_row_norms(scores, k, pca$distance))
    pca$x <- scores[, seq_len(k), drop = FALSE]
  }
  keep_components(pca, k)
}

# The same regression with another number of components.
with_components <- function(fit, k) {
  check_format(fit)
  if (is.null(k) || identical(check_count(k, "k", min = 0) + 0, fit$k + 0)) {
    return(fit)
  }
  if (k > (fit[["max_k"]] %||% -1L)) {
    fail(
      "argument",
      "The regression holds no model with {k} component{?s}.",
      i = "Fit it with {.code max_k = {k}}."
    )
  }
  new_regression(fit$path, k, unclass(fit))
}

# The weighted means of the first k scores, and the sum of the weights.
score_center <- function(fit) unname(fit$path$summary$center[seq_len(fit$k)]) %||% numeric(fit$k)

total_weight <- function(fit) fit$path$summary[["weight"]] %||% fit$pca$n

# The variance of each fitted value over sigma^2, from scores times fit$root.
leverage <- function(fit, rotated) {
  center <- drop(score_center(fit) %*% fit$root)
  if (any(center != 0)) {
    rotated <- rotated - rep(center, each = nrow(rotated))
  }
  1 / total_weight(fit) + checked(core_row_norms(rotated, 0L, NULL))^2
}
