#' Principal components of a covariance or correlation matrix
#'
#' For when a published matrix is all there is.
#'
#' A matrix with a negative eigenvalue is no covariance matrix. If rounding to
#' the digits given explains the negative value, it is set to zero with a
#' message. Otherwise the matrix is refused, unless `smooth = TRUE`. The order
#' may be at most 23,169.
#'
#' @section Tables from papers:
#' `x` may be a table as `read.csv()`, readr or readxl loads it:
#' * either triangle, with the other blank, `NA` or zero;
#' * a blank or dashed diagonal, which stands for ones;
#' * no diagonal at all, with rows B, C, D under columns A, B, C;
#' * labels in the first or last column, numbered or not, and columns headed 1, 2, 3;
#' * empty rows, footnotes, columns of remarks, and a first or last column that is
#'   left out because it is empty;
#' * cells such as `.45**`, `0,45`, or with a typographic minus.
#'
#' A cell that could mean two things, such as `(.85)` or `1,234`, is an error
#' that names it. So is a diagonal such as .85, .78, .90 in a table with no cell
#' beyond 1, until `diagonal` says what it holds. Pass columns of means and
#' standard deviations as `center` and `sd`.
#'
#' @param x A symmetric matrix, a table as described below, or a list with `cov`
#'   and perhaps `center` and `n.obs`, as [stats::cov.wt()] returns.
#' @param n `NULL` or a whole number: the sample size.
#' @param center,sd `NULL` or numeric vectors: the variables' means and standard
#'   deviations, matched by name if they have names. With a correlation matrix,
#'   `sd` rebuilds the covariance. [predict()] needs the means, and for a
#'   correlation matrix `sd` too.
#' @param scale. `TRUE` to decompose the correlations, or `FALSE`.
#' @param rank. `NULL` or a whole number: the most components to keep in `rotation`.
#' @param ... Must be empty.
#' @param diagonal `NULL`, or a string that says what the diagonal of the table
#'   holds: `"variances"`; `"reliabilities"`, bracketed or not, which are replaced
#'   by ones; or `"correlations"`, for a triangle that leaves the ones out.
#' @param smooth `TRUE` or `FALSE`: whether to mend a matrix with negative
#'   eigenvalues, as pairwise and tetrachoric correlations may have. Those of its
#'   correlation matrix are set to zero, and the variances are then restored.
#' @return A fit as from [pca_fit()], without `x`. What was not given (`n`,
#'   `center`, or the `scale` of a correlation matrix) is `NA`.
#' @examples
#' pca_cov(Harman74.cor, rank. = 4)
#'
#' fit <- pca_cov(cor(USArrests),
#'   center = colMeans(USArrests), sd = sapply(USArrests, sd), scale. = TRUE
#' )
#' predict(fit, USArrests[1:2, ])
#' @export
pca_cov <- function(
  x,
  n = NULL,
  center = NULL,
  sd = NULL,
  scale. = FALSE,
  rank. = NULL,
  ...,
  diagonal = NULL,
  smooth = FALSE
) {
  check_no_dots(...)
  check_flag(scale., "scale.")
  check_flag(smooth, "smooth")
  if (!is.null(diagonal)) {
    check_choice(diagonal, diagonal_kinds, "diagonal")
  }
  fit_covariance(as_covariance(x, n, center, sd, diagonal, smooth), scale., rank.)
}

is_covariance_list <- function(x) is.list(x) && !is.data.frame(x) && "cov" %in% names(unclass(x))

# `given` is the matrix as it was printed, and `cov` is that in the variables'
# units. `sd` is NA if a correlation matrix came without it.
as_covariance <- function(x, n = NULL, center = NULL, sd = NULL, diagonal = NULL, smooth = FALSE) {
  if (is_covariance_list(x)) {
    n <- n %||% x[["n.obs"]] %||% x[["n"]]
    center <- center %||% x[["center"]]
    sd <- sd %||% x[["sd"]]
    x <- x[["cov"]]
    # cov.wt(center = FALSE) reports a single zero.
    if (identical(center, 0)) center <- numeric(NCOL(x))
  }
  x <- symmetric_matrix(x, diagonal)
  if (smooth) {
    x <- core_set_dimnames(checked(core_smooth(x)), dimnames(x))
  }
  names <- rownames(x)
  p <- nrow(x)
  result <- list(
    given = x,
    cov = x,
    sd = sqrt(diag(x)),
    n = if (is.null(n)) NA_integer_ else check_count(n, "n", min = 2),
    center = if (is.null(center)) rep(NA_real_, p) else per_variable(center, names, p, "center")
  )
  if (!is.null(sd)) {
    sd <- per_variable(sd, names, p, "sd")
  }
  if (any(sd <= 0)) {
    fail("value", "{.arg sd} is not positive for {label(which.max(sd <= 0), names)}.")
  }
  if (is_correlation(x)) {
    result$sd <- sd %||% rep(NA_real_, p)
    if (!is.null(sd)) result$cov <- with_deviations(x, sd)
  } else if (any(abs(sd - result$sd) > 0.02 * result$sd)) {
    fail(
      "value",
      "{.arg sd} disagrees with the variance of
       {label(which.max(abs(sd / result$sd - 1)), names)}.",
      i = "Give {.arg sd} only with a correlation matrix."
    )
  }
  result
}

is_correlation <- function(x) all(abs(diag(x) - 1) < 1e-8)

with_deviations <- function(x, sd) {
  core_set_dimnames(checked(core_with_deviations(x, as.double(sd))), dimnames(x))
}

to_correlation <- function(x) with_deviations(x, rep(1, nrow(x)))

fit_covariance <- function(covariance, scale, rank = NULL) {
  x <- covariance$cov
  table <- list(names = rownames(x), n = covariance$n, arg = "x")
  core <- checked(core_decompose_published(x, scale, check_rank(rank, nrow(x))), table)
  if (core$lowest <= 1e-10 * core$sdev[1L]^2) {
    check_semidefinite(covariance$given, core$lowest)
  }
  columns <- c(
    core[c("sdev", "column_sd", "total_variance")],
    list(center = cbind(unname(covariance$center), 0), scale = covariance$sd)
  )
  new_fit(
    list(fit = columns, rotation = core$rotation, method = "eigen"),
    table,
    list(center = TRUE, scale = scale || anyNA(covariance$sd))
  )
}

check_semidefinite <- function(x, lowest) {
  negative <- checked(core_negative_eigenvalues(x))
  if (negative$count == 0L) {
    return(invisible())
  }
  value <- signif(if (lowest < 0) lowest else negative$lowest, 2L)
  if (negative$cause != "rounding") {
    fail(
      "value",
      paste0("{.arg x} is not positive semi-definite: it has the eigenvalue ", value, "."),
      i = "Rounding does not explain that. If it was typed, look for a mistyped cell or a lost
           minus sign.",
      i = "Pairwise, tetrachoric and polychoric correlations can give it with no mistake. For
           those, go on with {.code smooth = TRUE} in {.fn pca_cov}."
    )
  }
  cli::cli_inform(
    "Set {negative$count} negative eigenvalue{?s} (down to {value}) to 0, as rounding explains.",
    class = "loadstone_message_rounding"
  )
}
