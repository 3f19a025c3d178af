#' Principal component regression
#'
#' Regresses a response on the first `k` principal components of the predictors,
#' and reports the result in the predictors' original units.
#'
#' @details
#' Cross-validation refits the centring, the scaling and the components without
#' each fold, for every `k` at once. The default `k` is the smallest whose root
#' mean squared error of prediction (RMSEP) is within one standard error of the
#' best; it can be 0. Random folds follow [set.seed()].
#'
#' With all components the fit is that of [stats::lm()]. With fewer, standard
#' errors and intervals describe the `k`-component model, taking the components
#' and `k` as given. They leave out the bias from the dropped components, so they
#' are not intervals for the slopes of the full model.
#'
#' A `k` above the numerical rank of the predictors is lowered to it, with a warning.
#'
#' @param formula A formula with a response. Factors and transformations work as
#'   in [stats::lm()].
#' @param data A data frame, or `NULL`. Or a list like [stats::cov.wt()]'s, with
#'   `cov`, `center`, `n.obs` and, for correlations, `sd`; or a summary or source
#'   as for [pca_moments()]. With those, the formula may only name variables, and
#'   `k` must be given.
#' @param x A numeric matrix, data frame or sparse matrix of predictors, or such a
#'   list, summary or source.
#' @param y A numeric vector. For a list, summary or source, the name of the response.
#' @param k A whole number of components, or `NULL` to choose by cross-validation.
#' @param scale. `TRUE` or `FALSE`: whether to scale the predictors to unit
#'   variance. They are always centred.
#' @param folds A whole number of random folds, `"loo"` to leave out one row at
#'   a time, or a vector with a fold id for each row. Naming it runs
#'   cross-validation even when `k` is given.
#' @param ... Must be empty.
#' @inheritParams pca_fit
#' @return A list of class `"loadstone_regression"`, with
#' * `k`: the number of components.
#' * `pca`: the fit of the predictors, with `k` components (one if `k` is 0).
#' * `cv`: `NULL`, or a data frame with `k` from 0, `rmsep` and its standard error `se`.
#' * `vif`: the predictors' variance inflation factors. They are `NA` if a given
#'   `k` was so far below the number of predictors that [pca_top()] was used.
#'
#' Read the rest through the [methods][coef.loadstone_regression].
#' @examples
#' set.seed(1)
#' fit <- pca_regress(Employed ~ ., longley, scale. = TRUE)
#' summary(fit)
#' predict(fit, longley[1:2, ], interval = "prediction")
#'
#' # From moments alone
#' coef(pca_regress(Employed ~ ., cov.wt(longley), k = 3, scale. = TRUE))
#' @export
pca_regress <- function(x, ...) UseMethod("pca_regress")

#' @rdname pca_regress
#' @export
pca_regress.formula <- function(
  formula,
  data = NULL,
  k = NULL,
  scale. = FALSE,
  folds = 10,
  ...,
  subset,
  na.action
) {
  check_no_dots(...)
  if (missing(na.action)) {
    na.action <- getOption("na.action")
  }
  if (is_summarized(data)) {
    if (!missing(subset) || !missing(folds)) {
      fail_needs_rows("`subset` and `folds`")
    }
    fit <- regress_moments(data, formula, k, scale., missing_by_action(na.action))
  } else {
    design <- formula_design(
      formula,
      data,
      subset = if (!missing(subset)) substitute(subset),
      na_action = na.action,
      response = TRUE
    )
    fit <- regress_rows(
      design_table(design),
      design$y,
      deparse1(formula[[2L]]),
      k,
      scale.,
      design_rows(folds, design),
      validate = "folds" %in% names(match.call())
    )
    fit$pca$blueprint <- design$blueprint
    fit$na.action <- design$na.action
  }
  fit$call <- slim_call(match.call(), "pca_regress")
  fit
}

#' @rdname pca_regress
#' @export
pca_regress.default <- function(x, y, k = NULL, scale. = FALSE, folds = 10, ...) {
  check_no_dots(...)
  if (missing(y)) {
    fail("argument", "{.arg y} is missing: give the response.")
  }
  fit <- if (is_summarized(x)) {
    if (!missing(folds)) {
      fail_needs_rows("`folds`")
    }
    if (!rlang::is_string(y)) {
      fail_argument(y, "y", "the name of the response")
    }
    regress_moments(x, call("~", as.name(y), quote(.)), k, scale., "fail")
  } else {
    regress_rows(x, y, "y", k, scale., folds, validate = !missing(folds))
  }
  fit$call <- slim_call(match.call(), "pca_regress")
  fit
}

fail_needs_rows <- function(what) {
  fail(
    "argument",
    "A source, summary or covariance matrix has no rows at hand for {what}.",
    i = if (what == "cross-validation") "Give {.arg k}; {.fn pca_select} can suggest one."
  )
}

regress_rows <- function(x, y, response, k, scale, folds, validate) {
  table <- check_extent(as_table(x))
  y <- check_response(y, table, response)
  validate <- validate || is.null(k)
  if (validate) {
    folds <- assign_folds(folds, table$n)
  }
  most <- check_regression_size(k, table)
  # The inflation factors need every component, but those of wide data are infinite.
  wanted <- if (validate || table$n > table$p) most else max(k, 1L)
  check_flag(scale, "scale.")
  pca <- if (!validate && top_is_faster(table, max(k, 1L))) {
    pca_top(mark_table(table), max(k, 1L), retx = FALSE, scale. = scale, precision = 1e-10)
  } else {
    pca_fit(mark_table(table), retx = FALSE, scale. = scale, rank. = wanted)
  }
  rank <- fit_rank(pca)
  centered <- y - mean(y)
  cv <- if (validate) cross_validate(table, centered, folds, scale, rank)
  k <- cap_at_rank(k %||% choose_k(cv), rank)
  vif <- inflation_factors(pca, rank)
  pca <- add_scores(keep_components(pca, max(k, 1L)), table)
  fit <- least_squares(pca, pca$x, centered, mean(y), k)
  fit[c("cv", "vif", "response")] <- list(cv, vif, response)
  explained <- drop(pca$x[, seq_len(k), drop = FALSE] %*% fit$slopes)
  fit$fitted.values <- stats::setNames(explained + mean(y), table$row_names)
  fit$residuals <- stats::setNames(centered - explained, table$row_names)
  fit
}

regress_moments <- function(data, formula, k, scale, missing) {
  if (is.null(k)) {
    fail_needs_rows("cross-validation")
  }
  moments <- formula_moments(formula, data, missing, response = TRUE)
  check_extent(moments_table(moments, "data"))
  predictors <- select_moments(moments, -1L)
  outcome <- select_moments(moments, 1L)
  check_varies(outcome$center, norm(outcome$factor, "F") / sqrt(moments$n), names(outcome$center))
  check_regression_size(k, moments_table(predictors))
  pca <- fit_moments(predictors, center = TRUE, scale = check_flag(scale, "scale."))
  rank <- fit_rank(pca)
  k <- cap_at_rank(k, rank)
  vif <- inflation_factors(pca, rank)
  pca <- keep_components(pca, max(k, 1L))
  scores <- checked(core_tcrossprod(predictors$factor, t(pca$rotation / fit_scaling(pca)$scale)))
  fit <- least_squares(pca, scores, drop(outcome$factor), unname(outcome$center), k)
  fit[c("cv", "vif", "response")] <- list(NULL, vif, names(outcome$center))
  fit
}

check_response <- function(y, table, name) {
  if (is.data.frame(y) && length(y) == 1L) {
    y <- y[[1L]]
  }
  if (!holds_numbers(y) || NCOL(y) != 1L) {
    fail("type", "The response {.val {name}} must be a numeric vector, not {describe(y)}.")
  }
  y <- as.double(unclass(plain_numbers(y, name)))
  if (length(y) != table$n) {
    fail("value", "The response {.val {name}} has {length(y)} value{?s} for {table$n} rows.")
  }
  if (!all(is.finite(y))) {
    fail("value", "The response {.val {name}} is {first_invalid(y, is.finite(y), table)}.")
  }
  check_varies(mean(y), max(abs(y - mean(y))), name)
  y
}

check_varies <- function(mean, spread, name) {
  if (spread <= 16 * .Machine$double.eps * abs(mean)) {
    fail("value", "The response {.val {name}} is constant, so there is nothing to explain.")
  }
}

check_regression_size <- function(k, table) {
  most <- min(table$n - 1, check_extent(table)$p)
  if (!is.null(k)) {
    check_count(k, "k", min = 0, max = most, limit = "the highest rank of the predictors")
  }
  most
}

cap_at_rank <- function(k, rank) {
  if (k > rank) {
    cli::cli_warn(
      "{.arg k} is {k}, but the predictors have rank {rank}: using {rank} component{?s}.",
      class = "loadstone_warning_rank"
    )
  }
  as.integer(min(k, rank))
}
