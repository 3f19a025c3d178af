#' Scores and reconstructions
#'
#' `predict()` gives the scores of rows. `fitted()` rebuilds the rows from their
#' first `k` scores, in the original units.
#'
#' @param object A fit from [pca_fit()], [pca_top()] or [pca_cov()].
#' @param newdata A matrix, data frame or sparse matrix, or a vector for one
#'   row; by default, the fitted rows. Columns are matched by name if both sides
#'   have names, and extra ones are ignored. A row with a missing value gets
#'   missing scores, unless the fit used `missing = "pairwise"` or `"impute"`.
#'   For `predict()`, also a source as for [pca_moments()].
#' @param keep For a source, `NULL` or the names of columns to pass on beside
#'   the scores, such as a key.
#' @param k A whole number of components; by default, all in the fit.
#' @param ... Must be empty.
#' @return A matrix with a row for each observation. For a Spark table, a lazy
#'   Spark table of scores. For another source, a function that returns the
#'   scores of the next chunk (a matrix, or a data frame with `keep`), and `NULL`
#'   at the end.
#' @examples
#' fit <- pca_fit(USArrests[1:40, ], scale. = TRUE)
#' predict(fit, USArrests[41:43, ])
#' head(fitted(fit, k = 2))
#' @importFrom stats predict
#' @export
predict.loadstone <- function(object, newdata = NULL, ..., keep = NULL) {
  check_no_dots(...)
  if (is_source(newdata)) {
    return(score_source(object, newdata, object$rotation, keep))
  }
  if (!is.null(keep)) {
    fail("argument", "{.arg keep} is for sources; use {.fn augment} for rows at hand.")
  }
  scores_at_hand(object, newdata)
}

scores_at_hand <- function(fit, newdata) {
  if (is.null(newdata)) fit_scores(fit) else project(fit, new_rows(fit, newdata))
}

#' @rdname predict.loadstone
#' @importFrom stats fitted
#' @export
fitted.loadstone <- function(object, k = NULL, newdata = NULL, ...) {
  check_no_dots(...)
  kept <- seq_len(check_components(k, object))
  scaling <- fit_scaling(object)
  scores <- scores_at_hand(object, newdata)
  rebuilt <- checked(core_tcrossprod(
    cbind(scores[, kept, drop = FALSE], rep.int(1, nrow(scores))),
    cbind(object$rotation[, kept, drop = FALSE] * scaling$scale, scaling$center)
  ))
  core_set_dimnames(rebuilt, list(rownames(scores), rownames(object$rotation)))
}

# A table of the fit's variables.
new_rows <- function(fit, newdata, arg = "newdata") {
  if (is.null(dim(newdata)) && holds_numbers(newdata) && nrow(fit$rotation) > 1L) {
    newdata <- t(newdata)
  }
  table <- as_table(apply_blueprint(fit$blueprint, newdata), arg, like = fit$rotation)
  if (is.null(fit$imputation) || table$n == 0L) table else complete_rows(fit, table)
}

# The centred and scaled rows of a table, times `weights`.
project <- function(fit, table, weights = fit$rotation) {
  scores <- if (table$n == 0L) {
    matrix(0, 0L, ncol(weights))
  } else {
    checked(core_project(table, fit_scaling(fit), weights), table)
  }
  core_set_dimnames(scores, list(table$row_names, colnames(weights)))
}

# How far the rows of a table are from their reconstruction by `scores`.
distances <- function(fit, table, scores) {
  if (table$n == 0L) {
    return(numeric())
  }
  rotation <- fit$rotation[, seq_len(ncol(scores)), drop = FALSE]
  checked(core_distances(table, fit_scaling(fit), rotation, scores), table)
}
