#' @importFrom generics tidy
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' tidy(fit, "eigenvalues")
#' head(augment(fit, USArrests))
#' glance(fit)
#' @export
generics::tidy

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom generics glance
#' @export
generics::glance

#' A fit as tidy tables
#'
#' `tidy()` and `augment()` give the columns and numbers that broom gives for a
#' [stats::prcomp()] fit. `glance()` describes the fit in one row.
#'
#' @param x A fit from [pca_fit()], [pca_top()] or [pca_cov()].
#' @param matrix A string: `"scores"` (or `"u"`, `"samples"`, `"x"`),
#'   `"rotation"` (or `"v"`, `"loadings"`, `"variables"`) or `"eigenvalues"` (or
#'   `"d"`, `"pcs"`).
#' @param data The data frame or matrix that was fitted, with any further
#'   columns, or `NULL`. Rows are matched by name if both sides have names. Those
#'   that the fit left out get missing scores.
#' @param newdata A data frame or matrix of rows to score, or `NULL`.
#' @param ... For `newdata`, as for [predict.loadstone()]. Otherwise empty.
#' @return A tibble. From `tidy()`: `row`, `PC` and `value` for the scores;
#'   `column`, `PC` and `value` for the rotation; `PC`, `std.dev`, `percent` and
#'   `cumulative` for the eigenvalues, with the shares rounded to five decimals.
#'   From `augment()`: `.rownames`, the data, and `.fittedPC1`, `.fittedPC2` and
#'   so on. From `glance()`: `nobs`, `n_variables`, `n_components`,
#'   `total_variance`, `cumulative` (the share of the kept components) and `method`.
#' @examples
#' fit <- pca_fit(iris[1:4], scale. = TRUE)
#' tidy(fit, "eigenvalues")
#' head(augment(fit, iris))
#' glance(fit)
#' @export
tidy.loadstone <- function(x, matrix = "scores", ...) {
  check_no_dots(...)
  aliases <- c(
    scores = "x",
    u = "x",
    samples = "x",
    x = "x",
    rotation = "v",
    v = "v",
    loadings = "v",
    variables = "v",
    eigenvalues = "d",
    d = "d",
    pcs = "d"
  )
  switch(
    aliases[[check_choice(matrix, names(aliases), "matrix")]],
    x = long_table("row", value = fit_scores(x)),
    v = long_table("column", value = x$rotation),
    d = {
      table <- unname(importance(x))
      new_tibble(list(
        PC = as.double(seq_along(x$sdev)),
        std.dev = table[1L, ],
        percent = table[2L, ],
        cumulative = table[3L, ]
      ))
    }
  )
}

#' @rdname tidy.loadstone
#' @export
augment.loadstone <- function(x, data = NULL, newdata = NULL, ...) {
  augment_scores(x, scores_at_hand(x, newdata, ...), data, newdata)
}

augment_scores <- function(result, scores, data, newdata) {
  augment_rows(result, scores, data, newdata, sprintf(".fitted%s", colnames(scores)))
}

#' @rdname tidy.loadstone
#' @export
glance.loadstone <- function(x, ...) {
  check_no_dots(...)
  k <- ncol(x$rotation)
  new_tibble(list(
    nobs = x$n,
    n_variables = nrow(x$rotation),
    n_components = k,
    total_variance = x$total_variance,
    cumulative = sum(variance_shares(x)[seq_len(k)]),
    method = x$method
  ))
}

new_tibble <- function(columns) {
  structure(
    columns,
    class = c("tbl_df", "tbl", "data.frame"),
    row.names = .set_row_names(NROW(columns[[1L]]))
  )
}

# Matrices of one shape, row by row, in a column each.
long_table <- function(key, ...) {
  first <- ..1
  keys <- rownames(first) %||% seq_len(nrow(first))
  columns <- list(
    rep.int(keys, rep.int(ncol(first), nrow(first))),
    rep.int(as.double(seq_len(ncol(first))), nrow(first))
  )
  names(columns) <- c(key, "PC")
  new_tibble(c(columns, lapply(list(...), function(values) checked(core_by_row(values)))))
}
