#' Principal components that outliers do not turn
#'
#' Finds the rows that follow the pattern of the majority, by ROBPCA (Hubert, Rousseeuw and
#' Vanden Branden, 2005), and returns their leading components. Every row gets scores, so
#' [pca_outliers()] shows the others, which would have masked themselves in an ordinary fit.
#'
#' @details
#' The search starts from the share `alpha` of the rows that lie least far out in any of about 250
#' directions. It then keeps those that are near their components and within the minimum
#' covariance determinant of the scores. Last, up to four times, each row is tested against the
#' fit of the kept ones at a false discovery rate of 2%. Clean normal data so keep all their rows,
#' or nearly, and more than half are always kept.
#'
#' The directions are chosen by rule, so the result depends neither on the random seed nor on the
#' order of the rows. The data may be tall or wide, and need `2 * k + 3` rows. With `scale. = TRUE`
#' the search starts from median absolute deviations. With `weights`, shares are of the weight.
#'
#' @inheritParams pca_fit
#' @param x A numeric matrix, data frame or sparse matrix, or other data as described in
#'   [pca_input] whose rows are at hand.
#' @param k A whole number of components.
#' @param ... `center`, `scale.`, `weights`, `missing`, `observations`, `variables`, `constant` and
#'   `clip`: see [pca_input]. For a formula, also `subset`, `na.action` and the arguments of the
#'   default method.
#' @param alpha A number from 0.5 to below 1: the share of the rows that is assumed clean.
#' @return A list of class `c("loadstone_robust", "loadstone")` with the fields of [pca_top()] and
#'   `kept`, which says for each row whether it was fitted. The centre, the scale, the variances and
#'   `n_effective` are those of the kept rows; `n` counts the outliers too.
#' @seealso `vignette("estimators")`
#' @examples
#' fit <- pca_robust(stackloss, k = 2)
#' which(!fit$kept)
#' plot(pca_outliers(fit, level = 0.975))
#' @export
pca_robust <- function(x, ...) UseMethod("pca_robust")

#' @rdname pca_robust
#' @export
pca_robust.default <- function(x, k, ..., alpha = 0.75, retx = TRUE) {
  retx <- check_flag(retx, "retx")
  check_count(if (!missing(k)) k, "k")
  if (!is_number(alpha) || alpha < 0.5 || alpha >= 1) {
    fail_argument(alpha, "alpha", "a number from 0.5 to below 1")
  }
  uses <- list(
    rows = "the search for outliers",
    without = c(correlation = "ranks hide how far out a row lies.")
  )
  input <- as_input(x, ..., .uses = uses)
  table <- weighty_input(input)$table
  most <- min((check_extent(table, 5L)$n - 3L) %/% 2L, table$p)
  check_count(k, "k", max = most, limit = "it needs as many variables, and 2 * k + 3 rows")
  solver <- list(name = "leading", precision = 1e-9, method = "auto")
  spec <- estimation_spec(input, solver, k, rank_arg = "k")
  spec$preparation <- list(name = "robust", k = k, alpha = alpha, inner = spec$preparation)
  fit <- fit_input(input, spec, retx, c("loadstone_robust", "loadstone"))
  check_count(k, "k", max = ncol(fit$rotation), limit = "the variables that are not constant")
  fit$n <- table$n
  fit$description <- paste0(
    "Robust: fitted without ",
    count_of(table$n - sum(fit$kept, na.rm = TRUE), "outlying row"),
    "."
  )
  fit
}

#' @rdname pca_robust
#' @export
pca_robust.formula <- function(formula, data = NULL, k, ..., x) {
  fit <- pca_robust.default(with_data(formula, data, x), k, ...)
  fit$call <- slim_call(match.call(), "pca_robust")
  fit
}

# The core's marks are for the rows of positive weight.
kept_rows <- function(marks, table) {
  if (!is.null(marks)) {
    kept <- (table$weights %||% rep.int(1, table$n)) > 0
    stats::setNames(replace(kept, kept, marks > 0), table$row_names)
  }
}
