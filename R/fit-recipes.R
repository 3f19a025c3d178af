#' Principal components as a recipes step
#'
#' Replaces the selected columns by their principal components. Unlike
#' `recipes::step_pca()`, it centres by default. It uses [pca_top()] where that is
#' the faster, and [pca_fit()] otherwise. Frequency weights count as repeated rows, and
#' sparse columns stay sparse.
#'
#' @param recipe A recipe.
#' @param ... Selectors for the numeric columns to use. For `tidy()`, empty.
#' @param role A string: the role of the new columns.
#' @param num_comp A whole number of components, lowered to the number that the
#'   data have. With 0, the columns stay as they are.
#' @param threshold `NA`, or a share of the variance to reach, which overrides `num_comp`.
#' @param center,scale. As for [pca_fit()].
#' @param prefix A string that starts the new names. They are numbered as
#'   recipes numbers them: `PC1`, or `PC01` from ten components on.
#' @param keep_original_cols `TRUE` or `FALSE`: whether to keep the selected columns.
#' @param skip `TRUE` or `FALSE`: whether `recipes::bake()` skips the step.
#' @param id A string that identifies the step.
#' @param x A step.
#' @param type A string: `"coef"` for the loadings, or `"variance"`.
#' @return The recipe with the step added. `tidy()` gives a tibble with `terms`,
#'   `value`, `component` and `id`. `num_comp` and `threshold` can be tuned.
#' @examplesIf requireNamespace("recipes", quietly = TRUE)
#' recipe <- recipes::recipe(Species ~ ., iris)
#' recipe <- step_pca_fit(recipe, recipes::all_predictors(), num_comp = 2, scale. = TRUE)
#' head(recipes::bake(recipes::prep(recipe), iris))
#' @export
step_pca_fit <- function(
  recipe,
  ...,
  role = "predictor",
  num_comp = 5,
  threshold = NA,
  center = TRUE,
  scale. = FALSE,
  prefix = "PC",
  keep_original_cols = FALSE,
  skip = FALSE,
  id = recipes::rand_id("pca_fit")
) {
  check_installed("recipes", "to use this step")
  terms <- rlang::enquos(...)
  # A constant is no selector, but a misspelt argument.
  constant <- vapply(terms, function(term) is.atomic(rlang::quo_get_expr(term)), TRUE)
  do.call(check_no_dots, terms[constant & nzchar(names(terms))])
  step <- recipes::step(
    "pca_fit",
    terms = terms,
    role = role,
    trained = FALSE,
    num_comp = num_comp,
    threshold = threshold,
    center = center,
    scale. = scale.,
    prefix = prefix,
    keep_original_cols = check_flag(keep_original_cols, "keep_original_cols"),
    columns = NULL,
    res = NULL,
    skip = skip,
    id = id
  )
  recipes::add_step(recipe, step)
}

#' @exportS3Method recipes::prep
prep.step_pca_fit <- function(x, training, info = NULL, ...) {
  x$columns <- unname(recipes::recipes_eval_select(x$terms, training, info))
  x$trained <- TRUE
  by_share <- !isTRUE(is.na(x$threshold))
  if (length(x$columns) == 0L || (!by_share && check_count(x$num_comp, "num_comp", min = 0) == 0)) {
    return(x)
  }
  input <- step_input(x, training, info)
  x$case_weights <- !is.null(input$table$copies)
  fit <- if (by_share) {
    # Even a share of nothing takes one component.
    share <- if (identical(x$threshold + 0, 0)) .Machine$double.eps else x$threshold
    fit_full(input, full_settings(threshold = share), retx = FALSE)
  } else {
    most <- min(x$num_comp, shorter_side(input))
    solver <- plan_solver(input$table, most, 1e-6)
    fit_input(input, estimation_spec(input, solver, most), retx = FALSE)
  }
  x$num_comp <- ncol(fit$rotation)
  x$res <- fit
  x
}

# As in recipes' own unsupervised steps, only frequency weights count: as repeated rows.
step_input <- function(step, training, info) {
  input <- as_input(I(training[step$columns]), center = step$center, scale. = step$scale.)
  input$table$arg <- "training"
  input$table$missing_advice <- "Put a step that imputes or drops such rows before this one."
  input$table$constant_advice <- "Put `recipes::step_zv()` before this step."
  weights <- recipes::get_case_weights(info, training)
  if (isTRUE(recipes::are_weights_used(weights, unsupervised = TRUE))) {
    input$table$copies <- check_weights(weights, input$table, min_rows = 1L)
  }
  input
}

#' @exportS3Method recipes::bake
bake.step_pca_fit <- function(object, new_data, ...) {
  if (is.null(object$res)) {
    return(new_data)
  }
  scores <- project(object$res, new_rows(object$res, new_data, missing = "omit", .arg = "new_data"))
  names <- recipes::names0(ncol(scores), object$prefix)
  if (!object$keep_original_cols) {
    new_data <- new_data[!names(new_data) %in% object$columns]
  }
  taken <- intersect(names, names(new_data))
  if (length(taken) > 0L) {
    fail(
      "names",
      "The data already have a column {quoted(taken)}.",
      i = "Choose another {.arg prefix}."
    )
  }
  new_data[names] <- lapply(seq_along(names), function(j) unname(scores[, j]))
  new_data
}

#' @export
print.step_pca_fit <- function(x, width = max(20, getOption("width") - 29), ...) {
  weighted <- if (isTRUE(x$case_weights)) TRUE
  recipes::print_step(x$columns, x$terms, x$trained, "Principal components of ", width, weighted)
  invisible(x)
}

#' @rdname step_pca_fit
#' @export
tidy.step_pca_fit <- function(x, type = c("coef", "variance"), ...) {
  type <- check_choice(type, c("coef", "variance"), "type")
  fit <- x$res
  columns <- if (is.null(fit)) {
    terms <- if (x$trained) character() else recipes::sel2char(x$terms)
    list(
      terms = terms,
      value = rep(NA_real_, length(terms)),
      component = rep(NA_character_, length(terms))
    )
  } else if (type == "coef") {
    list(
      terms = x$columns[row(fit$rotation)],
      value = c(fit$rotation),
      component = colnames(fit$rotation)[col(fit$rotation)]
    )
  } else {
    percent <- 100 * variance_shares(fit)
    measures <- c(
      "variance",
      "cumulative variance",
      "percent variance",
      "cumulative percent variance"
    )
    list(
      terms = rep(measures, each = length(percent)),
      value = c(fit$sdev^2, cumsum(fit$sdev^2), percent, cumsum(percent)),
      component = rep(seq_along(percent), 4L)
    )
  }
  new_tibble(c(columns, list(id = rep(x$id, length(columns$terms)))))
}

#' @importFrom generics tunable
#' @export
tunable.step_pca_fit <- function(x, ...) {
  new_tibble(list(
    name = c("num_comp", "threshold"),
    call_info = list(
      list(pkg = "dials", fun = "num_comp", range = c(1L, 4L)),
      list(pkg = "dials", fun = "threshold")
    ),
    source = rep("recipe", 2L),
    component = rep("step_pca_fit", 2L),
    component_id = rep(x$id, 2L)
  ))
}

#' @importFrom generics required_pkgs
#' @export
required_pkgs.step_pca_fit <- function(x, ...) "loadstone"
