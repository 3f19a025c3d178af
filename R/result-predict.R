#' Scores, reconstructions and residuals
#'
#' `predict()` gives the scores of rows. `fitted()` rebuilds rows from their first `k`
#' scores, and `residuals()` gives the rows less that, both in the original units.
#'
#' @details
#' New data are read as the fitted data were: see [pca_input]. Variables are matched by
#' name if both sides have names, and extra ones are ignored.
#'
#' A row with a gap is completed as in the fit. If the fit filled no gaps, the row gets
#' missing scores, with a warning, unless `missing` says otherwise: `"mean"` uses the
#' fitted means, `"impute"` (or `"pairwise"`) the row's other values and the components,
#' `"omit"` leaves the scores missing without the warning, and `"fail"` is an error.
#'
#' With more variables than rows, components lean towards the noise of the fitted rows, so
#' new rows land nearer to the centre. `adjust = TRUE` stretches each component by the factor
#' that its eigenvalue implies (Lee, Zou and Wright, 2010). That takes the noise to be
#' uncorrelated; if it is not, as for linked variants, it stretches too little. For a component
#' that barely stands above the noise, the factor can be off by a third.
#'
#' @param object A fit.
#' @param newdata Data as for [pca_fit()], or a vector for one row; by default, the
#'   fitted rows. A fit holds no data, so `residuals()` needs it unless the fit kept all
#'   its components. For `predict()`, also a source as for [pca_moments()].
#' @param ... For new data, `missing` and `absent`, and `observations` or `assay` if
#'   they differ from the fit's.
#' @param k A whole number of components; by default, all in the fit or in `scores`.
#' @param whiten `TRUE` or `FALSE`: whether the scores are divided by their standard
#'   deviations. Components with no variance are then left out. `fitted()` recognises
#'   what `predict()` whitened, but must be told of a part or a function of that.
#' @param missing `NULL` or a string: the treatment of gaps in `newdata`.
#' @param absent A string: `"fail"`, or `"mean"` to take variables that `newdata` lacks
#'   to be at their fitted means. That draws the scores towards zero, the more so the more
#'   are absent. Their residuals are `NA`, and Q in [pca_outliers()] is that of the others.
#' @param adjust `TRUE` or `FALSE`: whether to undo the shrinkage of new rows' scores. It is
#'   for rows that were not in the fit.
#' @param keep For a source, `NULL` or the names of columns to pass on beside
#'   the scores, such as a key.
#' @param scores `NULL`, or a matrix or data frame of scores to map back.
#' @return A matrix with a row for each observation. For a Spark table, a lazy
#'   Spark table of scores. For another source, a function that returns the
#'   scores of the next chunk (a matrix, or a data frame with `keep`), and `NULL`
#'   at the end.
#' @examples
#' fit <- pca_fit(USArrests[1:40, ], scale. = TRUE, threshold = 0.95)
#' white <- predict(fit, USArrests[41:43, ], whiten = TRUE)
#' fitted(fit, scores = white)
#' residuals(fit, USArrests[41:43, ])
#'
#' predict(fit, USArrests[41:43, 1:3], absent = "mean")
#' @importFrom stats predict
#' @export
predict.loadstone <- function(
  object,
  newdata = NULL,
  ...,
  k = NULL,
  whiten = FALSE,
  missing = NULL,
  absent = c("fail", "mean"),
  adjust = FALSE,
  keep = NULL
) {
  whiten <- check_flag(whiten, "whiten")
  adjust <- check_flag(adjust, "adjust")
  k <- if (whiten) check_whitened(k, object) else if (!is.null(k)) check_components(k, object)
  finish <- function(columns) {
    if (!is.null(k)) columns <- columns[, seq_len(k), drop = FALSE]
    if (whiten) columns / rep(score_sd(object, k), each = nrow(columns)) else columns
  }
  scores <- if (is.null(newdata)) {
    absent <- if (!base::missing(absent)) absent
    adjust <- if (adjust) TRUE
    check_no_newdata(..., missing = missing, absent = absent, adjust = adjust, keep = keep)
    finish(fit_scores(object))
  } else {
    weights <- object$rotation
    if (adjust) weights <- weights / rep(score_shrinkage(object), each = nrow(weights))
    weights <- finish(weights)
    score_rows(object, newdata, weights, ..., missing = missing, absent = absent, keep = keep)
  }
  if (whiten && is.matrix(scores)) attr(scores, "whitened") <- fingerprint(scores)
  scores
}

check_whitened <- function(k, fit) {
  rank <- fit_rank(fit)
  check_count(k %||% rank, "k", max = rank, limit = "the components with any variance")
}

# Arithmetic keeps the attributes of a matrix, so a mark must show what it was put on.
fingerprint <- function(scores) sum(abs(scores), na.rm = TRUE)

check_no_newdata <- function(...) {
  given <- Filter(Negate(is.null), list(...))
  known <- c(names(formals(new_rows)), "adjust", "keep")
  do.call(check_no_dots, given[!rlang::names2(given) %in% known])
  if (length(given) > 0L) {
    fail("argument", "{.arg {names(given)}} {?has/have} no effect without {.arg newdata}.")
  }
}

# The centred and scaled rows of `newdata` times `weights`, passed through
# finish(product, table). For a source, a function that gives that for each chunk.
# `.in_spark` is the same finish in SQL; see spark_scores().
score_rows <- function(fit, newdata, weights, ..., keep = NULL, .finish = NULL, .in_spark = NULL) {
  compute <- function(rows, arg = "newdata") {
    table <- new_rows(fit, rows, ..., .arg = arg)
    scores <- project(fit, table, weights)
    if (is.null(.finish)) scores else .finish(scores, table)
  }
  if (is_source(newdata)) {
    return(score_source(newdata, fit, compute, keep, ..., .plan = list(
      weights = weights,
      finish = if (is.null(.finish)) spark_shifted(colnames(weights)) else .in_spark
    )))
  }
  if (!is.null(keep)) {
    fail("argument", "{.arg keep} is for sources; use {.fn augment} for rows at hand.")
  }
  compute(newdata)
}

scores_at_hand <- function(fit, newdata, ...) {
  if (is.null(newdata)) {
    check_no_newdata(...)
    return(fit_scores(fit))
  }
  project(fit, new_rows(fit, newdata, ...))
}

#' @rdname predict.loadstone
#' @importFrom stats fitted
#' @export
fitted.loadstone <- function(object, k = NULL, newdata = NULL, ..., scores = NULL, whiten = NULL) {
  if (is.null(scores)) {
    if (!is.null(whiten)) fail("argument", "{.arg whiten} has no effect without {.arg scores}.")
    scores <- scores_at_hand(object, newdata, ...)
  } else {
    if (!is.null(newdata)) fail("argument", "Give {.arg newdata} or {.arg scores}, not both.")
    check_no_newdata(...)
    scores <- plain_scores(scores, object, whiten)
  }
  k <- check_count(k %||% ncol(scores), "k", max = ncol(scores), limit = "the scores at hand")
  rebuild_rows(object, scores[, seq_len(k), drop = FALSE])
}

rebuild_rows <- function(fit, scores) {
  rebuilt <- checked(core_tcrossprod(
    cbind(scores, rep.int(1, nrow(scores))),
    cbind(score_directions(fit, ncol(scores)), fit_scaling(fit)$center)
  ))
  decoded(core_set_dimnames(rebuilt, list(rownames(scores), rownames(fit$rotation))), fit)
}

# What a unit of each of the first k scores adds to a row, in the original units.
score_directions <- function(fit, k) {
  loading_span(fit, k)$dual * fit_scaling(fit)$scale
}

# The user's scores as the leading columns of the fit's own.
plain_scores <- function(scores, fit, whiten) {
  mark <- attr(scores, "whitened")
  if (is.null(whiten) && !is.null(mark) && !identical(mark, fingerprint(scores))) {
    fail(
      "argument",
      "{.arg scores} were whitened and then changed.",
      i = "Say with {.arg whiten} whether they still are."
    )
  }
  if (is.null(dim(scores)) && ncol(fit$rotation) > 1L && !anyDuplicated(names(scores))) {
    scores <- t(scores)
  }
  scores <- table_matrix(check_extent(as_table(scores, "scores"), 0L))
  held <- colnames(fit$rotation)
  if (ncol(scores) > length(held)) {
    fail("value", "{.arg scores} has {ncol(scores)} columns, but the fit has {length(held)}.")
  }
  if (any(colnames(scores) %in% held)) {
    wanted <- held[seq_len(ncol(scores))]
    scores <- scores[, match_variables(wanted, 0L, colnames(scores), 0L, "scores"), drop = FALSE]
  }
  if (check_flag(whiten %||% !is.null(mark), "whiten")) {
    scores <- scores * rep(score_sd(fit, ncol(scores)), each = nrow(scores))
  }
  scores
}

#' @rdname predict.loadstone
#' @importFrom stats residuals
#' @export
residuals.loadstone <- function(object, newdata = NULL, k = NULL, ...) {
  k <- check_components(k, object)
  if (is.null(newdata)) {
    return(residuals_from_scores(object, scores_at_hand(object, NULL, ...), k))
  }
  table <- new_rows(object, newdata, ...)
  scores <- project(object, table, object$rotation[, seq_len(k), drop = FALSE])
  subtract <- if (is.null(table$recodings)) table_residuals else decoded_residuals
  left <- subtract(object, table, scores)
  if (is.null(table$present)) {
    return(left)
  }
  left <- left[, match(seq_len(nrow(object$rotation)), table$present), drop = FALSE]
  core_set_dimnames(left, list(table$row_names, rownames(object$rotation)))
}

table_residuals <- function(fit, table, scores) {
  present <- table$present %||% TRUE
  directions <- score_directions(fit, ncol(scores))[present, , drop = FALSE]
  left <- if (table$n == 0L) {
    matrix(0, 0L, table$p)
  } else {
    checked(core_residuals(table, scaling_of(fit, present), scores, directions), table)
  }
  core_set_dimnames(left, list(table$row_names, rownames(directions)))
}

# With every component at hand, the residuals are what the later ones add.
residuals_from_scores <- function(fit, scores, k) {
  if (!is.null(fit$distance) || !is.null(fit$blueprint$clip)) {
    fail("value", "The fit holds too little of its rows.", i = "Pass them as {.arg newdata}.")
  }
  if (!is.null(fit$blueprint$recodings)) {
    return(rebuild_rows(fit, scores) - rebuild_rows(fit, scores[, seq_len(k), drop = FALSE]))
  }
  later <- seq_len(ncol(scores)) > k
  directions <- score_directions(fit, ncol(scores)) * rep(later, each = nrow(fit$rotation))
  left <- checked(core_tcrossprod(scores, directions))
  core_set_dimnames(left, list(rownames(scores), rownames(directions)))
}

scaling_of <- function(fit, variables) {
  scaling <- fit_scaling(fit)
  if (!isTRUE(variables)) {
    parts <- c("center", "scale", "center_low")
    scaling[parts] <- lapply(scaling[parts], `[`, variables)
  }
  scaling
}

# The centred and scaled rows of a table from new_rows(), times `weights`.
project <- function(fit, table, weights = fit$rotation) {
  present <- table$present
  product <- function(table, variables) {
    part <- if (isTRUE(variables)) weights else weights[variables, , drop = FALSE]
    checked(core_project(table, scaling_of(fit, variables), part), table)
  }
  scores <- if (table$n == 0L) matrix(0, 0L, ncol(weights)) else product(table, present %||% TRUE)
  if (!is.null(present) && !is.null(fit$blueprint$means)) {
    means <- product(as_table(t(fit$blueprint$means[-present])), -present)
    scores <- scores + rep(means, each = table$n)
  }
  if (isTRUE(table$warns) && ncol(scores) > 0L && anyNA(scores[, 1L])) {
    warn_unscored(sum(is.na(scores[, 1L])), table)
  }
  core_set_dimnames(scores, list(table$row_names, colnames(weights)))
}

warn_unscored <- function(count, table) {
  cli::cli_warn(
    c(
      "{count} of {table$n} row{?s} of {.arg {table$arg}} got no scores, for missing values.",
      i = if (is.null(table$model)) {
        "{.code missing = \"impute\"} or {.code missing = \"mean\"} fills the gaps."
      } else {
        "Such a row has no value at all; {.code missing = \"mean\"} puts it at the means."
      }
    ),
    class = "loadstone_warning_missing"
  )
}

fail_absent_distance <- function() {
  fail("argument", "In Spark a distance needs every variable, so {.arg absent} must be \"fail\".")
}

# How far the rows of a table are from their reconstruction by `scores`.
distances <- function(fit, table, scores) {
  if (table$n == 0L) {
    return(numeric())
  }
  if (!is.null(table$present)) {
    return(present_distances(fit, table, ncol(scores)))
  }
  rotation <- fit$rotation[, seq_len(ncol(scores)), drop = FALSE]
  checked(core_distances(table, fit_scaling(fit), rotation, scores), table)
}

# With some variables absent: how far the others are from the span of their own loadings.
present_distances <- function(fit, table, k) {
  if (table$p <= k) {
    fail("value", "A distance from {k} component{?s} needs more than {k} of the variables.")
  }
  rotation <- fit$rotation[table$present, seq_len(k), drop = FALSE]
  scaling <- scaling_of(fit, table$present)
  scores <- checked(core_project(table, scaling, rotation), table)
  checked(core_distances(table, scaling, rotation, scores), table)
}
