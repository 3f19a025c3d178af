#' Are the variables fit for a component analysis?
#'
#' The Kaiser-Meyer-Olkin measure (KMO) says how far the correlations are shared
#' among many variables rather than confined to pairs. Bartlett's test asks
#' whether there are any correlations at all.
#'
#' @details
#' KMO is `sum(r^2) / (sum(r^2) + sum(q^2))`, over the correlations `r` and the
#' partial correlations `q`. A variable's measure of sampling adequacy (MSA) is the
#' same over its own. Kaiser (1974) reads less than 0.5 as unacceptable, and 0.8 or
#' more as meritorious.
#'
#' Bartlett's statistic is `-(n - 1 - (2 * p + 5) / 6) * log(determinant)`, and
#' assumes normal data. With weights, `n` is `sum(w)^2 / sum(w^2)`. With gaps, it
#' is the least that any pair of variables shares. Both make the test cautious.
#' Polychoric correlations vary too much for it, so it then tests Pearson's.
#' A source that was filled with means has lost its gaps, and gets no test.
#'
#' The correlation matrix must have an inverse, so there must be more rows than
#' variables, and no variable may be a sum of others.
#'
#' @param x Data as for [pca_input], or a covariance or correlation matrix as for
#'   [pca_cov()]. A table typed from a paper needs `n`. For the methods, a result.
#' @param formula,data A formula with no response, and the data for it.
#' @param ... The arguments of [pca_input]. Variables are always centred and scaled, and
#'   `missing` cannot be `"impute"`, which would make the correlations that are under test.
#' @param n `NULL` or a whole number: the sample size of a matrix. Bartlett's test needs it.
#' @param digits A whole number of decimals.
#' @param max_rows A whole number: how many of the least adequate variables to show.
#' @param row.names,optional,stringsAsFactors As for [as.data.frame()].
#' @return A list of class `"loadstone_adequacy"`: `kmo`; `msa`, for each variable;
#'   `bartlett`, a list of `statistic`, `df` and `p_value`; the `determinant` of the
#'   correlation matrix; and the `n` of the test. `tidy()` and `as.data.frame()` give
#'   each `variable` with its `msa`, and `glance()` gives the rest in one row.
#' @examples
#' pca_adequacy(mtcars)
#' glance(pca_adequacy(Harman74.cor$cov, n = 145))
#' @export
pca_adequacy <- function(x, ...) UseMethod("pca_adequacy")

#' @rdname pca_adequacy
#' @export
pca_adequacy.default <- function(x, ..., n = NULL) {
  found <- if (...length() == 0L && is_published(x)) matrix_adequacy(as_covariance(x, n))
  found <- found %||% input_adequacy(adequacy_input(x, ..., n = n))
  p <- length(found$msa)
  statistic <- max(found$n - 1 - (2 * p + 5) / 6, 0) * max(-found$log_tested, 0)
  df <- p * (p - 1) / 2
  result <- list(
    kmo = found$kmo,
    msa = stats::setNames(found$msa, found$variables),
    bartlett = list(
      statistic = statistic,
      df = df,
      p_value = stats::pchisq(statistic, df, lower.tail = FALSE)
    ),
    determinant = exp(found$log_determinant),
    n = as.double(found$n)
  )
  result$labels <- found$labels
  structure(result, class = "loadstone_adequacy")
}

#' @rdname pca_adequacy
#' @export
pca_adequacy.formula <- function(formula, data = NULL, ..., x) {
  pca_adequacy.default(with_data(formula, data, x), ...)
}

adequacy_input <- function(x, ..., center = TRUE, scale. = TRUE, scale = scale., missing = NULL) {
  if (!isTRUE(center) || !isTRUE(scale)) {
    fail("argument", "Adequacy is that of correlations: leave out {.arg center} and {.arg scale.}.")
  }
  if (identical(missing, "impute")) {
    fail(
      "argument",
      "Imputing from components would make the correlations that are under test.",
      i = "Use {.code missing = \"pairwise\"}."
    )
  }
  input <- published_input(x, ..., scale. = TRUE, missing = missing)
  input$has_gaps <- any(c(missing, input$missing) %in% c("mean", "pairwise"))
  if (shorter_side(input, centred = TRUE) < input$table$p && input$request$constant == "fail") {
    fail("value", "Adequacy needs more rows than the {input$table$p} variables.")
  }
  input
}

# A sound matrix needs no decomposition. Any other gives NULL, and a fit finds its fault.
matrix_adequacy <- function(covariance) {
  found <- core_adequacy(covariance$cov)
  p <- length(found[["msa"]])
  if (p > 1L && !isTRUE(covariance$n <= p)) {
    names <- rownames(covariance$cov)
    c(found, list(log_tested = found$log_determinant, n = covariance$n, variables = names))
  }
}

input_adequacy <- function(input) {
  fit <- fit_full(input, full_settings(), retx = FALSE)
  input <- fitted_variables(input, fit)
  if (input$table$p < 2L) {
    fail("value", "Adequacy needs at least 2 variables that vary.")
  }
  loadings <- fit_structure(fit)
  found <- checked(core_adequacy(checked(core_tcrossprod(loadings, loadings))), input$table)
  tested <- found
  if (identical(input$correlation, "polychoric")) {
    input$correlation <- NULL
    tested <- input_adequacy(input)
  }
  found$log_tested <- tested$log_determinant
  found$n <- if (input$has_gaps) fewest_shared_rows(input) else fit$n_effective
  c(found, list(variables = rownames(fit$rotation), labels = fit[["labels"]]))
}

fewest_shared_rows <- function(input) {
  table <- input$table
  if (isTRUE(table$summarized)) {
    return(NA_real_)
  }
  gaps <- checked(core_holes(table), table)
  weights <- table$weights %||% rep(1, table$n)
  checked(core_fewest_shared_rows(gaps$row, gaps$column, weights, table$p))
}

#' @rdname pca_adequacy
#' @export
print.loadstone_adequacy <- function(x, digits = 2L, max_rows = 30L, ...) {
  check_no_dots(...)
  words <- c("unacceptable", "miserable", "mediocre", "middling", "meritorious", "marvellous")
  verdict <- if (is.na(x$kmo)) {
    "no correlations"
  } else {
    words[findInterval(round(x$kmo, 2L), 5:9 / 10) + 1L]
  }
  cat("Kaiser-Meyer-Olkin measure: ", decimals(x$kmo, digits), " (", verdict, ")\n", sep = "")
  test <- x$bartlett
  cat(
    "Bartlett's test of no correlation: ",
    if (is.na(x$n)) {
      "needs the sample size, which is not known"
    } else {
      sprintf(
        "chi-squared = %s on %.0f df, p %s (n = %s)",
        decimals(test$statistic, digits),
        test$df,
        if (test$p_value < 0.001) "< 0.001" else paste("=", decimals(test$p_value, 3L)),
        format(round(x$n, 1L), big.mark = ",", scientific = FALSE)
      )
    },
    "\n\nAdequacy of each variable, lowest first",
    if (length(x$msa) > check_count(max_rows, "max_rows")) {
      sprintf(" (%d of %d)", max_rows, length(x$msa))
    },
    ":\n",
    sep = ""
  )
  msa <- stats::setNames(x$msa, labels_or_positions(cbind(x$msa)))
  print(round(utils::head(sort(msa, na.last = FALSE), max_rows), digits))
  invisible(x)
}

adequacy_columns <- function(x) wide_table("variable", cbind(msa = x$msa), x[["labels"]])

#' @rdname pca_adequacy
#' @export
tidy.loadstone_adequacy <- function(x, ...) {
  check_no_dots(...)
  new_tibble(adequacy_columns(x))
}

#' @rdname pca_adequacy
#' @export
glance.loadstone_adequacy <- function(x, ...) {
  check_no_dots(...)
  new_tibble(c(x["kmo"], x$bartlett, x[c("determinant", "n")]))
}

#' @rdname pca_adequacy
#' @export
as.data.frame.loadstone_adequacy <- function(
  x,
  row.names = NULL,
  optional = FALSE,
  ...,
  stringsAsFactors = FALSE
) {
  check_no_dots(...)
  printable_table(adequacy_columns(x), row.names, stringsAsFactors)
}
