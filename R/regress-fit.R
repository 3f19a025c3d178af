#' Principal component regression
#'
#' Regresses a response on the first `k` principal components of the predictors,
#' and reports the result in the predictors' original units.
#'
#' @details
#' Cross-validation refits the treatment of gaps, the centring, the scaling and the
#' components without each fold, for every `k` at once. The default `k` is the smallest
#' that predicts no worse than the best by more than one standard error of their
#' difference, taken row by row; it can be 0. Random folds follow [set.seed()].
#'
#' With all components the fit is that of [stats::lm()]. With fewer, standard
#' errors and intervals describe the `k`-component model, taking the components
#' and `k` as given. They leave out the bias from the dropped components, so they
#' are not intervals for the slopes of the full model, and the predictors get no
#' tests: each would only repeat the tests of the components.
#'
#' Where a full decomposition would take much longer, only the leading components are
#' found, as by [pca_top()], in each fold too. A `k` above the numerical rank of the
#' predictors is lowered to it, with a warning.
#'
#' @param formula A formula with a response, or with several in `cbind()`. Factors,
#'   contrasts and transformations work as in [stats::lm()].
#' @param data The data that hold the variables, as described in [pca_input], or `NULL`.
#'   A covariance list needs `cov`, `center`, `n.obs` and, for correlations, `sd`. Without
#'   the rows at hand, `k` must be given.
#' @param x The predictors, as described in [pca_input].
#' @param y A numeric vector, a matrix or data frame of several responses, or the names of
#'   columns of `x`.
#' @param k A whole number of components, or `NULL` to choose by cross-validation.
#' @param scale. As in [pca_input]. The predictors are always centred.
#' @param folds A whole number of folds, `"loo"` to leave out one row at a time,
#'   `"consecutive"` for ten runs of rows, or a vector with a fold id for each row. With a
#'   formula it is looked up in `data` first. Naming it runs cross-validation even when
#'   `k` is given.
#' @param ... `weights`, which are those of [stats::lm()], `missing`, `observations`,
#'   `variables`, `constant` and `clip`: see [pca_input]. A row without a response is left
#'   out under any `missing` but `"fail"`, and `"impute"` needs `k`. For a formula, also
#'   `subset`, `na.action` and the arguments of the default method.
#' @param max_k `NULL` or a whole number: the most components to cross-validate, and to
#'   keep for the `k` of [predict()][coef.loadstone_regression] and the other methods. By
#'   default all are tried, or 50 if all would take over a minute, and up to 30 are kept.
#' @param fold_order A string: how a number of folds is dealt to the rows. `"random"`,
#'   `"consecutive"` for runs of rows, or `"interleaved"` for rows in turn.
#' @return A list of class `"loadstone_regression"`, with
#' * `k`, `max_k`: the number of components, and the most that the methods can use.
#' * `pca`: the fit of the predictors, with `k` components (one if `k` is 0).
#' * `cv`: `NULL`, or a data frame with `k` from 0; `rmsep`, the root mean squared error of
#'   prediction; `se`, its standard error over the folds; and `paired_se`, that of its
#'   difference from the best.
#' * `vif`: the predictors' variance inflation factors. They are `NA` if only the leading
#'   components were found.
#'
#' Read the rest through the [methods][coef.loadstone_regression]. Several responses give
#' a [list of such regressions][coef.loadstone_regressions], each with its own `k`.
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
  x
) {
  folds <- if (!missing(folds)) rlang::enquo(folds)
  call <- slim_call(match.call(), "pca_regress")
  if (missing(scale.)) scale. <- unstated
  regress(with_data(formula, data, x), TRUE, k, folds, call, ..., scale. = scale.)
}

#' @rdname pca_regress
#' @export
pca_regress.default <- function(
  x,
  y,
  k = NULL,
  scale. = FALSE,
  folds = 10,
  ...,
  max_k = NULL,
  fold_order = c("random", "consecutive", "interleaved")
) {
  if (missing(y) || is.null(y) || isTRUE(y)) {
    fail("argument", "{.arg y} is missing: give the response.")
  }
  folds <- if (!missing(folds)) rlang::enquo(folds)
  order <- if (!missing(fold_order)) fold_order
  call <- slim_call(match.call(), "pca_regress")
  if (missing(scale.)) scale. <- unstated
  regress(x, y, k, folds, call, ..., scale. = scale., max_k = max_k, fold_order = order)
}

regress <- function(.x, .y, .k, .folds, .call, ..., max_k = NULL, fold_order = NULL) {
  validates <- is.null(.k) || !is.null(.folds) || !is.null(fold_order)
  uses <- list(
    response = .y,
    rows = if (is.null(.k)) c("Give `k`; `pca_select()` can suggest one." = "cross-validation"),
    by_row = if (validates) list(folds = .folds %||% rlang::quo(10)),
    without = c(
      center = "the predictors are always centred.",
      correlation = "slopes are for values, not for their ranks."
    )
  )
  input <- as_input(.x, ..., .uses = uses)
  check_known(input$table)
  check_responses(input$response)
  weighty <- weighty_input(input)
  if (validates) {
    order <- check_choice(fold_order %||% "random", fold_orders, "fold_order")
    folds <- assign_folds(weighty$values$folds, weighty$table$n, order)
  }
  spec <- regression_spec(input, .k, max_k, if (validates) length(folds) else 0L)
  pca <- fit_input(replace(input, "na.action", list(NULL)), spec, retx = FALSE)
  rank <- min(fit_rank(pca), pca$n - 1)
  tried <- min(rank, max_k %||% rank)
  found <- if (validates) cross_validate(fitted_variables(weighty, pca), spec, folds, tried)
  ks <- if (is.null(.k)) vapply(found, `[[`, 1, "choice") else cap_at_rank(.k, rank)
  if (is.null(.k) && is.null(max_k) && spec$solver$name == "leading" && max(ks) == spec$rank) {
    cli::cli_warn(
      "The best of {spec$rank} components was the last. Raise {.arg max_k} to try more.",
      class = "loadstone_warning_rank"
    )
  }
  kept <- max(ks, min(tried, max_k %||% 30L))
  shared <- list(vif = inflation_factors(pca, rank), na.action = input$na.action, call = .call)
  paths <- regression_paths(fitted_variables(input, pca), pca, kept)
  fits <- Map(
    function(path, k, one) new_regression(path, k, c(list(cv = one$errors), shared)),
    paths,
    ks,
    found %||% list(NULL)
  )
  if (length(fits) == 1L) fits[[1L]] else structure(fits, class = "loadstone_regressions")
}

fold_orders <- c("random", "consecutive", "interleaved")

check_responses <- function(response) {
  if (!is.null(response$weights)) {
    response <- select_rows(response, which(response$weights > 0))
  }
  for (j in checked(core_constant_columns(response), response)) {
    fail(
      "value",
      "The response {quoted(response$names[j])} is constant, so there is nothing to explain."
    )
  }
}

regression_spec <- function(input, k, max_k, folds) {
  table <- input$table
  most <- shorter_side(input, centred = TRUE)
  limit <- "the highest rank of the predictors"
  if (!is.null(k)) {
    check_count(k, "k", min = 0, max = most, limit = limit)
  }
  if (!is.null(max_k)) {
    check_count(max_k, "max_k", min = max(k, 1), max = most, limit = limit)
  }
  slow <- function() {
    most > core_max_order() || checked(core_plan(table, most, 0))$seconds * folds > 60
  }
  wanted <- max(max_k %||% k %||% if (slow()) min(most, 50L) else most, 1L)
  solver <- plan_solver(table, wanted, 1e-10)
  check_size(if (solver$name == "full") most else wanted)
  # The inflation factors need every component, but those of wide data are infinite.
  if (solver$name == "full") {
    wanted <- if (table$n > table$p) most else max_k %||% if (folds > 0L) most else max(wanted, 30L)
  }
  estimation_spec(input, solver, wanted, rank_arg = "k", imputed = k)
}

cap_at_rank <- function(k, rank) {
  if (k > rank) {
    cli::cli_warn(
      "{.arg k} is {k}, but the predictors have rank {rank}: using {rank} component{?s}.",
      class = "loadstone_warning_rank"
    )
  }
  min(k, rank)
}

inflation_factors <- function(pca, rank) {
  p <- nrow(pca$rotation)
  vif <- if (ncol(pca$rotation) == p && p < pca$n) {
    checked(core_inflation_factors(pca$sdev, pca$rotation, pca$column_sd, rank))
  } else {
    rep(if (p >= pca$n) Inf else NA_real_, p)
  }
  stats::setNames(vif, rownames(pca$rotation))
}
