#' Data and the arguments that describe them
#'
#' [pca_fit()], [pca_top()], [pca_select()], [pca_regress()], [pca_boot()],
#' [pca_compare_groups()], [pca_robust()], [pca_sparse()] and [pca_moments()]
#' take the same data and the arguments
#' below. A fit remembers them for [predict()][predict.loadstone], [augment()] and
#' [pca_outliers()]. Where a combination has no meaning, the error says why.
#'
#' @section Data:
#' * A numeric or logical matrix, or what [as.matrix()] makes one of, such as a
#'   table, a time series or distances.
#' * A data frame. Labelled and 64-bit columns count as the numbers they stand for,
#'   and codes that SPSS declares missing as missing.
#' * Any matrix of the Matrix package, or a tibble of sparse columns. They stay sparse.
#' * A `SummarizedExperiment` (so a `SingleCellExperiment` or DESeq2's transforms), an
#'   `ExpressionSet` or a Seurat object, with the columns as observations; or a `DataFrame`.
#' * A `DelayedMatrix`, such as an HDF5 file, which is read in blocks.
#' * Genotypes from [pca_genotypes()], or a raw matrix, whose bytes are numbers.
#' * A formula, with any of these as `data`.
#' * Where the rows themselves are not needed: a summary or source as for
#'   [pca_moments()], or a list as for [pca_cov()]. A formula may then only add and
#'   remove variables, and there are no scores.
#'
#' Nothing is copied to centre, scale, weight, choose or turn the data. The output of
#' [scale()] counts as the data it is: its attributes are ignored.
#'
#' Two things that are rarely meant as rows are refused: a covariance or correlation
#' matrix, which is for [pca_cov()], and a last row that holds the totals of the others.
#' Wrap the data in [I()] to fit them all the same.
#'
#' @section Names:
#' Columns and rows are matched by name wherever both sides have names, and by
#' position otherwise. Two identical sets of names match by position, even if some are
#' repeated. Automatic row numbers are not names.
#'
#' @section Missing values:
#' * `"fail"` names the first one.
#' * `"omit"` leaves out the incomplete rows. [augment()] keeps them aligned.
#' * `"mean"` reads each gap as the mean of its variable. It is the fastest, but weakens
#'   the correlations: use it where gaps are few.
#' * `"pairwise"` decomposes the covariances or correlations of
#'   `use = "pairwise.complete.obs"`, for at most 23,169 variables, or 4,000 if they outnumber
#'   the rows. Negative eigenvalues are set to zero with a message, and the smallest positive
#'   ones give way so that the total variance stays true. A missing value counts in the scores
#'   as its regression on the rest of its row.
#' * `"impute"` fills the gaps by the EM algorithm, under a model with `rank.` or `k` common
#'   factors and noise of its own in each variable, so the units do not matter. The uncertainty
#'   of the filled values is added to their covariance, so that they do not overstate the
#'   components; the scores, which are expectations, vary a little less than `sdev` says. It
#'   suits gaps that depend on other values in their row, but too few factors understate the
#'   later components. It goes on until no value moves by more than 1e-9 standard deviations.
#'   Not settling in 10,000 iterations is an error.
#'
#' Under the last three, incomplete rows get scores, in `predict()` too. Under the last
#' two, a row with no data gets none, and the fit's `imputation` holds the model, the number
#' of `gaps` in each row and, for `"impute"`, the `iterations`, the last `change` and the imputed
#' `cells`. A source is read only once, so it takes the first three.
#'
#' @section Rank correlations:
#' A `correlation` other than Pearson's uses only the order of each variable's values, and implies
#' scaling. Ordered factors, and factors of two levels, then count as the numbers of their levels.
#' * `"spearman"` decomposes the correlations of the ranks. Under `missing = "pairwise"`, each pair
#'   is ranked in the rows that have both.
#' * `"polychoric"` estimates the correlations of normal traits that were cut into the observed
#'   categories (Olsson, 1979), of which there may be 21. For two it is the tetrachoric correlation.
#'   The thresholds come from each variable's own answers. Empty cells stay empty, unless they would
#'   force a correlation of 1 or -1 on two items that differ: they then share at most half a row.
#'   Gaps may be omitted or treated pairwise, and negative eigenvalues are set to zero.
#'
#' For the scores, each value is replaced by its mid-rank as a share of the rows, or by the mean of
#' the trait in its category; `center` and `scale` are in those units. The fit keeps each variable's
#' distinct values for this. New values are interpolated between them, and count as the nearest
#' beyond them. `fitted()` and `residuals()` are in the original units. Polychoric scores vary less
#' than `sdev`, which is that of the traits: see the fit's `score_covariance`.
#'
#' @param correlation A string: `"pearson"`, `"spearman"` or `"polychoric"`; see [pca_input].
#' @param center `TRUE` to subtract the means, `FALSE`, or a numeric vector to subtract.
#' @param scale. `TRUE` to divide each centred variable by its root mean square (divisor
#'   `n - 1`), `FALSE`, a numeric vector to divide by, or `"binomial"` to divide counts
#'   from 0 to 2 by `sqrt(2 * f * (1 - f))`, where `f` is half the mean.
#' @param weights `NULL`, a non-negative number for each row as in [stats::cov.wt()], or a
#'   string that names a column of the data. With a formula it is looked up in `data`
#'   first. Rows of weight zero get scores, and count for nothing else.
#' @param missing A string: `"fail"`, `"omit"`, `"mean"`, `"pairwise"` or `"impute"`; see
#'   below. With a formula, giving it replaces the default `na.action`.
#' @param observations A string: `"rows"`, or `"columns"` for data such as genes by cells.
#'   Scores always have a row for each observation.
#' @param variables `NULL`, or the names, positions or a logical vector of those to use.
#' @param constant A string: `"fail"`, or `"drop"` to leave out the variables that cannot
#'   be scaled because they are constant up to rounding.
#' @param clip `NULL` or a positive number, at plus and minus which each centred, scaled
#'   value is capped. There is no second centring. Not for a source, a summary or
#'   `missing = "pairwise"`.
#' @param assay For a container, `NULL` or a string. The default is its log-normalised values:
#'   `"logcounts"`, DESeq2's transform, `"exprs"`, or Seurat's `"data"`. For Seurat it names an
#'   assay, a layer of the default assay, or both, as in `c("ADT", "scale.data")`.
#' @param subset With a formula, an expression that selects rows, as in [stats::lm()].
#' @param na.action With a formula, a function or its name: what to do with incomplete
#'   rows. The default is `getOption("na.action")`.
#' @examples
#' pca_fit(airquality, variables = 1:4, scale. = TRUE, missing = "mean")
#' pca_top(t(mtcars), 2, observations = "columns", scale. = TRUE, clip = 2)
#' pca_top(~ . - Population, state.x77, k = 2, scale. = TRUE, weights = Population)
#' @name pca_input
NULL

# Stands for an argument that the user left out, so that a storage's own default applies.
unstated <- structure(list(), class = "loadstone_unstated")

# The one way in. Returns a list of
#   table      the variables in the rows that can be used, with their weights
#   response   a table of the same rows, if one is wanted
#   values     the function's other arguments by row, for the same rows
#   request    center, scale, constant and clip
#   missing    the treatment of gaps
#   correlation  NULL for Pearson's
#   blueprint  what a fit must remember to read new data in the same way
#   positions, na.action  where those rows were in the data, and those left out
# `.uses` describes the calling function:
#   rows      what it needs the rows for, if it does
#   response  TRUE to take a response from the formula, or else the response itself
#   by_row    a named list of quosures of its arguments that have a value for each row
#   is_category  a test for the columns that it reads as the numbers of their levels
#   scaled    TRUE if it always scales
#   without   reasons, named by the arguments that it does not take
as_input <- function(x, ..., center = TRUE, scale. = unstated, correlation = NULL, .uses = list()) {
  given <- if (...length() > 0L) given_arguments(...) else list()
  if (!missing(center)) given["center"] <- list(center)
  if (!identical(scale., unstated)) given["scale."] <- list(scale.)
  if (!is.null(correlation)) {
    given$correlation <- check_correlation(correlation)
    .uses <- ranked_uses(.uses, given)
  }
  has_formula <- inherits(x, "loadstone_design")
  if (...length() > 0L || length(.uses) > 0L) {
    check_given(names(given), .uses, has_formula)
    .uses$by_row$weights <- given$weights
    if (isTRUE(.uses$scaled)) given$scale. <- TRUE
  }
  if (has_formula) {
    design <- x
    table <- open_design(design, given$observations, given$assay)
  } else {
    design <- list(data = x)
    table <- open_table(x, "x", given$observations, given$assay)
  }
  gaps <- gap_policy(given, table$defaults$missing, has_formula)
  read <- if (is.null(table$summarized)) rows_input else summarized_input
  input <- read(table, design, given, gaps, .uses)
  request <- scaling_request(given, table$defaults, input)
  check_extent(input$table, .uses$min_rows %||% if (isTRUE(request$center)) 2L else 1L)
  input$blueprint <- c(
    input$blueprint,
    if (table$transposed) list(observations = "columns"),
    if (gaps$missing == "mean") list(missing = "mean"),
    if (!is.null(table$assay)) table["assay"],
    if (!is.null(request$clip)) request["clip"]
  )
  c(input, list(request = request, correlation = given$correlation))
}

# Those that the user gave. Two stay unevaluated, since a formula's data may hold them.
given_arguments <- function(
  ...,
  scale,
  weights,
  missing = NULL,
  observations = NULL,
  variables = NULL,
  constant = NULL,
  clip = NULL,
  assay = NULL,
  subset,
  na.action
) {
  check_no_dots(...)
  given <- list()
  if (!base::missing(scale)) given["scale."] <- list(scale)
  if (!base::missing(weights)) given$weights <- rlang::enquo(weights)
  if (!base::missing(subset)) given$subset <- rlang::enquo(subset)
  if (!base::missing(na.action)) given["na.action"] <- list(na.action)
  given$missing <- missing
  given$observations <- observations
  given$variables <- variables
  given$constant <- constant
  given$clip <- clip
  given$assay <- assay
  given
}

check_given <- function(given, uses, has_formula) {
  for (name in given) {
    if (name %in% names(uses$without)) {
      fail("argument", "{.arg {name}} does not apply: {uses$without[[name]]}")
    }
    if (!has_formula && name %in% c("subset", "na.action")) {
      fail("argument", "{.arg {name}} is only for a formula.")
    }
    if (has_formula && name == "variables") {
      fail("argument", "The formula chooses the variables: leave out {.arg variables}.")
    }
  }
}

# What a formula method hands to its default method. The formula may have come as `x`,
# and then whatever came first without a name is the data.
with_data <- function(formula, data, x) {
  if (!missing(x)) {
    if (!missing(formula)) data <- formula
    formula <- x
  }
  structure(list(formula = formula, data = plain_frame(data)), class = "loadstone_design")
}

# The positions of the `columns` to use and of the `response`, if they are columns of
# the table as they stand; NULL for a formula that computes others.
choose_variables <- function(table, design, variables, wants_response, reserved = NULL) {
  if (!is.null(design$formula)) {
    return(plain_variables(design, table, wants_response, reserved))
  }
  if (is.null(variables)) {
    list(columns = if (length(reserved) > 0L) seq_len(table$p)[-reserved])
  } else {
    list(columns = variable_positions(variables, table))
  }
}

variable_positions <- function(variables, table) {
  if (is.factor(variables)) {
    variables <- as.character(variables)
  }
  positions <- if (is.character(variables)) {
    find_columns(variables, table)
  } else if (is.logical(variables) && !anyNA(variables)) {
    which(variables[match_variables(
      table$names, table$p, names(variables), length(variables), "variables", "value"
    )])
  } else if (is_index(variables, table$p)) {
    seq_len(table$p)[variables]
  } else {
    fail_argument(
      variables,
      "variables",
      paste("names, positions from 1 to", table$p, "or a logical vector")
    )
  }
  if (anyDuplicated(positions)) {
    fail(
      "argument",
      "{.arg variables} has {label(positions[anyDuplicated(positions)], table$names)} twice."
    )
  }
  if (length(positions) == 0L) {
    fail("argument", "{.arg variables} chooses no variable.")
  }
  unname(positions)
}

is_index <- function(x, count) {
  is.numeric(x) && !anyNA(x) && all(x == trunc(x) & abs(x) <= count) && (all(x > 0) || all(x < 0))
}

find_columns <- function(names, table) {
  what <- if (table$transposed) "row" else "column"
  hint <- separator_hint(table$blocks)
  match_variables(names, length(names), as.character(table$names), table$p, table$arg, what, hint)
}

# Names find the variables in new data. Where they cannot, positions must.
remember_columns <- function(blueprint, table, positions) {
  known <- blueprint$columns
  if (is.null(known)) {
    blueprint$width <- table$p
    blueprint$names <- if (anyDuplicated(table$names)) table$names
  }
  blueprint$columns <- if (is.null(known)) positions else known[positions]
  blueprint
}
