#' Relate components to supplementary variables
#'
#' Says how much of each component is explained by each column of `data`, such
#' as a treatment, a batch or an outcome that took no part in the fit.
#'
#' @details
#' `r2` is the share of the scores' variance that a straight line in the
#' variable explains or, for a factor, that lies between its levels. Each
#' variable uses the rows where it has a value, with the fit's weights.
#'
#' The test is the F test of [stats::lm()]. Weights and filled gaps make some
#' scores vary more than others, so a fit with either gets a score test with a
#' sandwich variance, which is cautious with few rows in a level.
#'
#' A variable that is in the fit has no p-value, since the components are made
#' of it. A constant, or a factor with a level for each row, has no results.
#'
#' @param fit A fit with scores, or a result of [pca_rotate()].
#' @param data A data frame, matrix or vector that describes the fitted rows,
#'   matched by name if both have row names. Numbers, logicals and dates are
#'   taken as numbers, and text as factors. A labelled SPSS column is a factor if
#'   each of its values has a label.
#' @param k A whole number of components; by default, all that have any variance.
#' @param ... Must be empty.
#' @param adjust A string: a method of [stats::p.adjust()], applied to the whole table.
#' @return A data frame of class `"loadstone_association"` with a row for each
#'   `variable` and component `PC`: `r2`, `correlation` (`NA` for a factor),
#'   `p_value` and `p_adjusted`. [plot()][plot_results] draws it as a heat map.
#' @examples
#' fit <- pca_fit(mtcars[c("disp", "hp", "drat", "wt", "qsec")], scale. = TRUE)
#' cars <- data.frame(mpg = mtcars$mpg, cylinders = factor(mtcars$cyl), manual = mtcars$am == 1)
#' pca_associate(fit, cars, k = 2)
#' plot(pca_associate(fit, cars))
#' @export
pca_associate <- function(fit, data, k = NULL, ..., adjust = "BH") {
  check_no_dots(...)
  check_class(fit, c("loadstone", "loadstone_rotation"), "fit", "a fit from this package")
  check_choice(adjust, stats::p.adjust.methods, "adjust")
  axes <- as_axes(fit)
  scores <- fit_scores(axes$fit)
  most <- min(ncol(scores), fit_rank(axes$fit))
  k <- check_count(k %||% most, "k", max = most, limit = "the components with any variance")
  if (missing(data)) {
    fail("argument", "{.arg data} is missing: give the variables to relate to the components.")
  }
  columns <- as_metadata(data, "data", rlang::as_label(substitute(data)))
  covariates <- as_covariates(columns, rows_in(axes$fit, data, "data"))
  weights <- axes$fit[["weights"]]
  found <- checked(core_associate(
    if (k < ncol(scores)) scores[, seq_len(k), drop = FALSE] else scores,
    weights,
    covariates$values,
    covariates$levels
  ))
  p <- association_p_values(found, exchangeable = has_even_rows(axes$fit))
  p[names(columns) %in% fitted_names(axes$fit), ] <- NA
  rownames(found$r2) <- names(columns)
  table <- long_table("variable", r2 = found$r2, correlation = found$correlation, p_value = p)
  table <- lapply(table, function(column) replace(column, is.na(column), NA))
  table$p_adjusted <- stats::p.adjust(table$p_value, adjust)
  structure(
    list2DF(table),
    class = c("loadstone_association", "data.frame"),
    components = axes$names[seq_len(k)],
    shares = axes$shares[seq_len(k)]
  )
}

# The columns as a matrix of numbers or factor codes, and the count of each one's levels.
as_covariates <- function(data, rows) {
  if (length(data) == 0L) {
    fail("value", "{.arg data} has no columns.")
  }
  usable <- vapply(
    data,
    function(x) is.null(dim(x)) && (is.atomic(x) || inherits(x, "POSIXlt")),
    NA
  )
  if (!all(usable)) {
    fail(
      "type",
      "Every column of {.arg data} must be a vector or a factor.",
      x = "Not so: {list_some(label(which(!usable), names(data)))}."
    )
  }
  columns <- lapply(metadata_rows(data, rows), function(x) if (is.character(x)) factor(x) else x)
  values <- vapply(columns, as.double, numeric(length(rows)))
  if (any(is.infinite(values))) {
    cell <- which(is.infinite(values), arr.ind = TRUE)[1L, ]
    failure <- new_failure("infinite", column = cell[[2L]], row = rows[cell[[1L]]])
    checked(failure, list(arg = "data", names = names(data)))
  }
  list(values = values, levels = vapply(columns, nlevels, 1))
}

# The fit's variables, and the columns that they were made from.
fitted_names <- function(fit) {
  blueprint <- fit$blueprint
  c(rownames(fit$rotation), names(blueprint$xlevels), attr(blueprint$terms, "columns"))
}

# Whether every row counts alike and was observed in full.
has_even_rows <- function(fit) {
  weights <- fit[["weights"]]
  filled <- !is.null(fit[["imputation"]]) || !is.null(fit$blueprint[["missing"]])
  !filled && length(unique(weights[which(weights > 0)])) <= 1L
}

association_p_values <- function(found, exchangeable) {
  df <- replace(found$df, found$df == 0, NA)
  if (!exchangeable) {
    return(stats::pchisq(found$score, df, lower.tail = FALSE))
  }
  residual_df <- found$rows - df - 1
  stats::pf(found$r2 / df / ((1 - found$r2) / residual_df), df, residual_df, lower.tail = FALSE)
}

#' @export
tidy.loadstone_association <- function(x, ...) {
  check_no_dots(...)
  new_tibble(c(x))
}
