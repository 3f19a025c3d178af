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
#' [stats::prcomp()] fit, and `tidy()` also says what makes each component.
#' `glance()` describes the fit in one row.
#'
#' @section What makes a component:
#' * `"contributions"` has, for each variable (`column`) and `PC`, their `correlation`;
#'   its square `cos2`, the share of the variable that the component shows; and the
#'   `contribution`, the per cent of the component that the variable makes. In an
#'   uncentred fit, the correlations are taken about zero.
#' * `"row_contributions"` has, for each `row` and `PC`, the share `cos2` of the row's
#'   squared distance from the centre that lies along the component, and the row's
#'   `contribution` to the component's variance, in per cent and with its weight.
#'   The outliers that a robust fit left out contribute nothing.
#' * `"outlier_contributions"` has, for each `row` and `column`, the terms `t2` and `q`,
#'   which add up to the row's distances in [pca_outliers()], and the `residual` whose
#'   square is `q`. A term of T2 is negative where a variable pulls the row towards the
#'   centre. A fit holds no data, so this needs `newdata` unless all components were kept.
#'
#' @param x A fit.
#' @param matrix A string: `"scores"` (or `"u"`, `"samples"`, `"x"`),
#'   `"rotation"` (or `"v"`, `"loadings"`, `"variables"`), `"eigenvalues"` (or
#'   `"d"`, `"pcs"`), or one of the three tables of contributions.
#' @param top `NULL` or a whole number: keep only this many of the largest for each
#'   component, largest first. For an outlier, those that make most of its T2 or Q.
#' @param k For `"outlier_contributions"`, as for [pca_outliers()].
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
#' tidy(fit, "contributions", top = 2)
#' tidy(fit, "outlier_contributions", newdata = iris[16, ], k = 2)
#' head(augment(fit, iris))
#' glance(fit)
#' @export
tidy.loadstone <- function(x, matrix = "scores", ..., top = NULL, newdata = NULL, k = NULL) {
  check_no_dots(...)
  arguments <- list(top = top, newdata = newdata, k = k)
  build_chosen(check_format(x), tidy_builders(), matrix, "matrix", arguments)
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
