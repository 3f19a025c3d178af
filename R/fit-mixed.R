#' Principal components of numeric and categorical variables
#'
#' Pagès' factor analysis of mixed data. Numeric columns are standardised. A categorical one
#' becomes an indicator for each level, centred and divided by the root of the level's share. No
#' variable of either kind then adds more than 1 to an eigenvalue.
#'
#' @details
#' Factors, ordered or not, and columns of text are categorical. Levels that no fitted row has are
#' left out, and are an error in new data. So is a column with another value in every row. The
#' indicators are held sparse.
#'
#' With numeric columns alone, this is `pca_fit(scale. = TRUE)`. With factors alone it is multiple
#' correspondence analysis, whose eigenvalues are usually stated as these over the number of
#' factors. Variances have the divisor `n - 1`, so scores are `sqrt((n - 1) / n)` times those of
#' tools that divide by `n`; the eigenvalues are the same.
#'
#' @inheritParams pca_fit
#' @param x A data frame, or a matrix of numbers or of text.
#' @param ... `weights`, `missing` (but not `"pairwise"`), `variables` and `constant`: see
#'   [pca_input]. For a formula, also `subset`, `na.action` and the arguments of the default method.
#' @param rank. `NULL` or a whole number: the most components to keep. For large data, only so many
#'   are computed, as by [pca_top()].
#' @param formula A formula with no response, and no interaction with a factor.
#' @return A fit as from [pca_fit()], of the further class `"loadstone_mixed"`. Its variables are
#'   the numeric columns and the levels, named as in `Species=setosa`. For a level, `fitted()` gives
#'   the reconstructed indicator.
#' @seealso `vignette("estimators")`
#' @examples
#' fit <- pca_mixed(iris, rank. = 3)
#' fit
#' predict(fit, iris[c(1, 51, 101), ])
#' pca_mixed(~ log(mpg) + wt + factor(cyl), mtcars)
#' @export
pca_mixed <- function(x, ...) UseMethod("pca_mixed")

#' @rdname pca_mixed
#' @export
pca_mixed.default <- function(x, ..., rank. = NULL, retx = TRUE) {
  retx <- check_flag(retx, "retx")
  input <- with_indicators(mixed_input(x, ...))
  table <- input$table
  factors <- sum(lengths(input$blueprint$xlevels) > 0L)
  dimensions <- max(min(table$p - factors, shorter_side(input, centred = TRUE)), 1L)
  rank <- check_rank(rank., dimensions)
  solver <- plan_solver(table, rank, 1e-9)
  check_size(if (solver$name == "full") shorter_side(input) else rank)
  imputed <- if (!is.null(rank.)) rank
  fit <- fit_input(input, estimation_spec(input, solver, rank, imputed = imputed), retx)
  # The indicators of a factor add up to one, so each factor leaves a component with no variance.
  fit$sdev <- utils::head(fit$sdev, dimensions)
  if (rank == dimensions && all(table$weights > 0)) {
    fit$distance <- NULL
  }
  fit$description <- paste0(
    "Mixed: ",
    count_of(sum(input$request$is_indicator), "level"),
    " of ",
    count_of(factors, "categorical variable"),
    "."
  )
  class(fit) <- c("loadstone_mixed", class(fit))
  fit
}

#' @rdname pca_mixed
#' @export
pca_mixed.formula <- function(formula, data = NULL, ..., x) {
  fit <- pca_mixed.default(with_data(formula, data, x), ...)
  fit$call <- slim_call(match.call(), "pca_mixed")
  fit
}

mixed_input <- function(x, ...) {
  standardized <- "mixed data are always centred and scaled."
  uses <- list(
    rows = "counting the levels",
    is_category = function(column) is.factor(column) || is.character(column),
    scaled = TRUE,
    without = c(
      center = standardized,
      scale. = standardized,
      clip = "a level's indicator has only two values.",
      correlation = "levels have no ranks."
    )
  )
  if (is.matrix(x) && is.character(x)) {
    x <- as.data.frame(x)
  }
  input <- as_input(x, ..., .uses = uses)
  if (input$missing == "pairwise") {
    fail(
      "argument",
      "{.code missing = \"pairwise\"} has no meaning for levels, whose shares must add up to one.",
      i = "Use \"omit\", \"mean\" or \"impute\"."
    )
  }
  input
}
