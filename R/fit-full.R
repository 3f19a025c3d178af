#' Principal component analysis
#'
#' A faster stand-in for [stats::prcomp()], with the same arguments and fields.
#'
#' @details
#' On every route, each `sdev` is within `1e-12 * sdev[1]` of the truth and
#' `rotation` is orthonormal to `1e-12`, at any condition number and column
#' offset, for units from 1e-150 to 1e150. The largest loading of each component
#' is positive; among loadings that tie to eight digits, the first. Other tools
#' may choose other signs.
#'
#' The data are centred and scaled as they are read, so a matrix or data frame
#' is not copied and a sparse matrix is not made dense. The shorter side of the
#' data may be at most 23,169.
#'
#' The output of [scale()] counts as the data it is: its attributes are ignored,
#' and `predict(fit, scale(x))` gives `fit$x`.
#'
#' @section Missing values:
#' * `"omit"` leaves out the incomplete rows. [augment()] keeps them aligned.
#' * `"pairwise"` decomposes the covariances or correlations of
#'   `use = "pairwise.complete.obs"`, for at most 23,169 columns. Negative
#'   eigenvalues are set to zero with a message. A missing value counts in the
#'   scores as its regression on the rest of its row.
#' * `"impute"` fills the gaps by regularised iterative PCA with `rank.`
#'   components (Josse and Husson, 2012), until no value moves by more than 1e-9
#'   standard deviations. Not settling in 10,000 iterations is an error.
#'
#' Under the last two, every row with any data gets scores, and so do incomplete
#' rows in [predict()]. The fit's `imputation` holds the model for that and, for
#' `"impute"`, the `iterations`, the last `change` and the imputed `cells`.
#'
#' @param x A numeric or logical matrix, a data frame of such columns, or any
#'   matrix of the Matrix package. Rows are observations. Or a summary or source
#'   as for [pca_moments()], which gives a fit without scores.
#' @param retx `TRUE` or `FALSE`: whether to return the scores.
#' @param center `TRUE` to subtract the column means, `FALSE`, or a numeric
#'   vector to subtract, matched by name if it has names.
#' @param scale. `TRUE` to divide each centred column by its root mean square
#'   (divisor `n - 1`), `FALSE`, or a numeric vector to divide by. `TRUE` is an
#'   error for a column that is constant up to rounding.
#' @param tol `NULL` or a number. Components whose standard deviation is at most
#'   `tol * sdev[1]` are left out of `rotation` and `x`.
#' @param rank. `NULL` or a whole number: the most components to keep in
#'   `rotation` and `x`. Neither this nor `tol` shortens `sdev`.
#' @param ... For a formula, arguments of the default method. Otherwise empty.
#' @param method A string. `"eigen"` decomposes the cross-product and recomputes
#'   small components from the data; `"svd"` decomposes the data; `"auto"` takes
#'   the faster, which is `"eigen"`.
#' @param weights `NULL`, or a non-negative number for each row, as in
#'   [stats::cov.wt()]. With a formula it is looked up in `data` first.
#' @param missing A string: `"fail"`, `"omit"`, `"pairwise"` or `"impute"`; see
#'   below. With a formula, giving it replaces the default `na.action`.
#' @param formula A formula of numeric variables with no response.
#' @param data A data frame that holds the variables, a summary or source, or `NULL`.
#' @param subset An expression that selects rows, as in [stats::lm()].
#' @param na.action A function or its name: what to do with incomplete rows. The
#'   default is `getOption("na.action")`.
#'
#' @return A list of class `c("loadstone_fit", "loadstone", "prcomp")`:
#' * `sdev`: the standard deviations of all `min(n, p)` components.
#' * `rotation`: the loadings, a column for each kept component.
#' * `center`, `scale`: what was subtracted and divided by, or `FALSE`.
#' * `x`: the scores, if `retx` is `TRUE`.
#' * `total_variance`: the sum of the variances of the centred, scaled columns.
#' * `n`: the number of rows used.
#' * `method`: the route taken.
#' * `column_sd`: the standard deviations of the centred, scaled columns.
#' * `distance`: if `x` leaves components out, how far each row is from its
#'   reconstruction, for [pca_outliers()].
#' * `center_low`: what rounding `center` to a double left out. It keeps
#'   [predict()] exact for data with a large offset.
#' * `format_version`: the version of this layout, 1.
#' @seealso [predict.loadstone()], [summary.loadstone()], [tidy.loadstone()],
#'   [plot.loadstone()], [pca_cov()], [pca_compare()]
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' summary(fit)
#'
#' pca_fit(~ log(Ozone) + Wind + Temp, airquality, scale. = TRUE)
#' @export
pca_fit <- function(x, ...) UseMethod("pca_fit")

#' @rdname pca_fit
#' @export
pca_fit.default <- function(
  x,
  retx = TRUE,
  center = TRUE,
  scale. = FALSE,
  tol = NULL,
  rank. = NULL,
  ...,
  method = c("auto", "eigen", "svd"),
  weights = NULL,
  missing = c("fail", "omit", "pairwise", "impute")
) {
  check_no_dots(...)
  check_flag(retx, "retx")
  method <- check_choice(method, c("auto", "eigen", "svd"), "method")
  missing <- check_missing(missing)
  if (is_summarized(x)) {
    if (!is.null(weights)) {
      fail_needs_rows("`weights`")
    }
    if (!is.null(rank.)) {
      check_count(rank., "rank.")
    }
    tol <- check_tol(tol)
    return(fit_moments(pca_moments(x, missing = missing), center, scale., rank., tol, method))
  }
  table <- check_extent(as_table(x), min_rows = if (isTRUE(center)) 2L else 1L)
  check_size(min(table$n, table$p))
  warn_if_covariance(table)
  settings <- list(
    request = scaling_request(center, scale., table),
    method = method,
    rank = rank.,
    tol = check_tol(tol),
    retx = retx
  )
  if (!is.null(weights)) {
    weights <- check_weights(weights, table)
  }
  if (missing == "fail") {
    table$missing_advice <- "Choose a treatment with `missing`: omit, pairwise or impute."
    fit_complete(table, settings, weights)
  } else {
    fit_incomplete(table, settings, weights, missing)
  }
}

fit_complete <- function(table, settings, weights) {
  weighted <- !is.null(weights)
  core <- core_fit(
    table,
    settings$request,
    normalize_weights(weights),
    settings$method,
    check_rank(settings$rank, min(table$n, table$p)),
    settings$tol,
    settings$retx && !weighted
  )
  fit <- new_fit(checked(core, table), table, settings$request)
  if (weighted && settings$retx) add_scores(fit, table) else fit
}

#' @rdname pca_fit
#' @export
pca_fit.formula <- function(
  formula,
  data = NULL,
  subset,
  na.action,
  ...,
  weights = NULL,
  missing = NULL
) {
  if (base::missing(na.action)) {
    na.action <- if (is.null(missing)) getOption("na.action")
  }
  if (is_summarized(data)) {
    if (!base::missing(subset)) {
      fail_needs_rows("`subset`")
    }
    missing <- check_choice(missing %||% missing_by_action(na.action), c("fail", "omit"), "missing")
    return(pca_fit.default(formula_moments(formula, data, missing, FALSE), ..., weights = weights))
  }
  design <- formula_design(
    formula,
    data,
    subset = if (!base::missing(subset)) substitute(subset),
    na_action = na.action
  )
  weights <- evaluate_formula(eval(substitute(weights), design$data, environment(formula)))
  fit <- pca_fit.default(
    design_table(design),
    ...,
    weights = design_rows(weights, design),
    missing = missing %||% "fail"
  )
  fit$call <- slim_call(match.call(), "pca_fit")
  fit$blueprint <- design$blueprint
  if (is.null(design$na.action)) fit else note_dropped_rows(fit, design$na.action)
}

# Under na.exclude(), the dropped rows come back with missing scores.
note_dropped_rows <- function(fit, na_action) {
  fit$na.action <- na_action
  for (field in intersect(c("x", "distance"), names(fit))) {
    fit[[field]] <- stats::napredict(na_action, fit[[field]])
  }
  fit
}

check_weights <- function(weights, table) {
  if (!is.numeric(weights) || length(weights) != table$n) {
    fail_argument(weights, "weights", paste("a number for each of", table$n, "rows"))
  }
  weights <- as.double(unclass(plain_numbers(weights, "weights")))
  valid <- is.finite(weights) & weights >= 0
  if (!all(valid)) {
    fail(
      "value",
      "{.arg weights} is {first_invalid(weights, valid, table)}.",
      i = "Weights must be finite and not negative."
    )
  }
  weights
}

normalize_weights <- function(weights) {
  if (is.null(weights)) {
    return(NULL)
  }
  if (sum(weights > 1e-14 * max(weights)) < 2L) {
    fail("value", "{.arg weights} must be positive for at least 2 rows.")
  }
  weights <- weights / max(weights)
  weights / sum(weights)
}

check_rank <- function(rank, order) {
  if (is.null(rank)) order else min(check_count(rank, "rank."), order)
}

check_tol <- function(tol) {
  if (is.null(tol)) {
    return(-1)
  }
  if (!is_number(tol) || tol < 0) {
    fail_argument(tol, "tol", "a number of 0 or more")
  }
  tol
}

warn_if_covariance <- function(table) {
  if (table$n == table$p && is.null(table$sparse) && isTRUE(core_resembles_covariance(table))) {
    cli::cli_warn(
      c(
        "{.arg x} looks like a covariance or correlation matrix, but is treated as rows of data.",
        i = "Use {.fn pca_cov} for the components of such a matrix."
      ),
      class = "loadstone_warning_covariance"
    )
  }
}
