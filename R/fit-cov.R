#' Principal components of a covariance or correlation matrix
#'
#' For when a published matrix is all there is.
#'
#' A matrix with a negative eigenvalue is no covariance matrix, and is refused.
#' If rounding to the digits given explains the negative value, it is set to
#' zero with a message. The order may be at most 23,169.
#'
#' @section Tables from papers:
#' `x` may be a table as `read.csv()`, readr or readxl loads it:
#' * either triangle, with the other blank, `NA` or zero;
#' * a blank or dashed diagonal, which stands for ones;
#' * labels in the first column, numbered or not, and columns headed 1, 2, 3;
#' * empty rows, and a first or last column that is left out because it is empty;
#' * cells such as `.45**`, `0,45`, or with a typographic minus.
#'
#' A cell that could mean two things, such as `(.85)` or `1,234`, is an error
#' that names it. Pass columns of means and standard deviations as `center` and `sd`.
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
pca_cov <- function(x, n = NULL, center = NULL, sd = NULL, scale. = FALSE, rank. = NULL) {
  check_flag(scale., "scale.")
  fit_covariance(as_covariance(x, n, center, sd), scale., rank.)
}

is_covariance_list <- function(x) is.list(x) && !is.data.frame(x) && "cov" %in% names(unclass(x))

# `given` is the matrix as it was printed, and `cov` is that in the variables'
# units. `sd` is NA if a correlation matrix came without it.
as_covariance <- function(x, n = NULL, center = NULL, sd = NULL) {
  if (is_covariance_list(x)) {
    n <- n %||% x[["n.obs"]] %||% x[["n"]]
    center <- center %||% x[["center"]]
    sd <- sd %||% x[["sd"]]
    x <- x[["cov"]]
    # cov.wt(center = FALSE) reports a single zero.
    if (identical(center, 0)) center <- numeric(NCOL(x))
  }
  x <- symmetric_matrix(x)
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
    if (!is.null(sd)) result$cov <- x * tcrossprod(sd)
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

to_correlation <- function(x) {
  sd <- sqrt(diag(x))
  sd[sd == 0] <- 1
  x / sd / rep(sd, each = nrow(x))
}

fit_covariance <- function(covariance, scale, rank = NULL) {
  x <- covariance$cov
  table <- list(names = rownames(x), n = covariance$n, arg = "x")
  if (scale) {
    if (any(diag(x) == 0)) {
      checked(new_failure("constant", which.min(diag(x))), table)
    }
    x <- to_correlation(x)
  }
  eigen <- checked(core_covariance(x, check_rank(rank, nrow(x))))
  if (min(eigen$values) <= 1e-10 * eigen$values[1L]) {
    check_semidefinite(covariance$given, min(eigen$values))
  }
  request <- list(center = TRUE, scale = scale || anyNA(covariance$sd))
  center <- cbind(unname(covariance$center), 0)
  new_fit(covariance_core(x, eigen, center, covariance$sd), table, request)
}

# A decomposed matrix in the form that new_fit() takes.
covariance_core <- function(x, eigen, center, scale) {
  values <- pmax(eigen$values, 0)
  fit <- list(
    sdev = sqrt(values),
    center = center,
    scale = scale,
    column_sd = unname(sqrt(diag(x))),
    total_variance = sum(values)
  )
  list(fit = fit, rotation = eigen$vectors, method = "eigen")
}

# Errors of at most H in the cells move an eigenvalue by at most |v|'H|v|.
check_semidefinite <- function(x, smallest) {
  eigen <- checked(core_covariance(to_correlation(x), nrow(x)))
  negative <- eigen$values < -1e-13 * nrow(x) * eigen$values[1L]
  if (!any(negative)) {
    return(invisible())
  }
  vectors <- abs(eigen$vectors[, negative, drop = FALSE])
  explained <- colSums(vectors * (rounding_errors(x) %*% vectors))
  value <- signif(if (smallest < 0) smallest else min(eigen$values), 2L)
  if (any(-eigen$values[negative] > explained)) {
    fail(
      "value",
      paste0("{.arg x} is not positive semi-definite: it has the eigenvalue ", value, "."),
      i = "Rounding does not explain that. Look for a mistyped cell or a lost minus sign."
    )
  }
  cli::cli_inform(
    "Set {sum(negative)} negative eigenvalue{?s} (down to {value}) to 0, as rounding explains.",
    class = "loadstone_message_rounding"
  )
}

# Half a unit in each cell's last printed place, on the scale of correlations.
# No table is taken to have fewer than two decimals on that scale.
rounding_errors <- function(x) {
  errors <- array(0, dim(x))
  for (digits in 12:0) {
    errors[abs(x - round(x, digits)) <= 1e-15 * abs(x)] <- 0.5 * 10^-digits
  }
  if (is_correlation(x)) {
    return(min(errors, 0.005) * (1 - diag(nrow(x))))
  }
  pmin(errors / tcrossprod(sqrt(diag(x))), 0.005)
}
