#' Print and summarise a fit
#'
#' `print()` shows the leading components. `summary()` adds each component's
#' share of the total variance, rounded to five decimals as for [stats::prcomp()].
#'
#' @param x,object A fit from [pca_fit()], [pca_top()] or [pca_cov()].
#' @param digits A whole number of significant digits.
#' @param max_rows,max_components Whole numbers: how many variables and
#'   components to show.
#' @param print.x `TRUE` or `FALSE`: whether to show the scores too.
#' @param ... For `print()`, passed to [print.default()]. Otherwise empty.
#' @return `print()` returns `x` invisibly. `summary()` returns the fit with the
#'   matrix `importance` added and the class `"summary.prcomp"`.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' fit
#' summary(fit)$importance
#' @export
summary.loadstone <- function(object, ...) {
  check_no_dots(...)
  object$importance <- importance(object)
  class(object) <- "summary.prcomp"
  object
}

importance <- function(fit) {
  shares <- variance_shares(fit)
  table <- rbind(fit$sdev, round(shares, 5L), round(cumsum(shares), 5L))
  kept <- dimnames(fit$rotation)[[2L]]
  dimnames(table) <- list(
    c("Standard deviation", "Proportion of Variance", "Cumulative Proportion"),
    c(kept, character(length(shares) - length(kept)))
  )
  table
}

#' @rdname summary.loadstone
#' @export
print.loadstone <- function(
  x,
  digits = 4L,
  max_rows = 25L,
  max_components = 8L,
  print.x = FALSE,
  ...
) {
  shown <- seq_len(min(ncol(x$rotation), check_count(max_components, "max_components")))
  cat(
    "Principal components of ",
    count_of(nrow(x$rotation), "variable"),
    if (!is.na(x$n)) paste(" in", count_of(x$n, "row")),
    " (",
    if (isFALSE(x$center)) "not ",
    "centred, ",
    if (isFALSE(x$scale)) "not ",
    "scaled)\n\n",
    sep = ""
  )
  if (!is.null(x[["description"]])) {
    cat(paste(x$description, collapse = " "), "\n\n", sep = "")
  }
  if (!is.null(x$imputation$iterations)) {
    cat(
      "Imputed ",
      count_of(nrow(x$imputation$cells), "value"),
      "; converged in ",
      count_of(x$imputation$iterations, "iteration"),
      ".\n\n",
      sep = ""
    )
  }
  print(importance(x)[, shown, drop = FALSE], digits = digits, ...)
  print_corner("Rotation", x$rotation, max_rows, shown, digits, ...)
  if (check_flag(print.x, "print.x")) {
    print_corner("Scores", fit_scores(x), max_rows, shown, digits, ...)
  }
  invisible(x)
}

print_corner <- function(title, values, max_rows, columns, digits, ...) {
  rows <- seq_len(min(nrow(values), check_count(max_rows, "max_rows")))
  corner <- values[rows, columns, drop = FALSE]
  size <- function(m) paste(dim(m), collapse = " x ")
  part <- if (length(corner) < length(values)) paste("the first", size(corner), "of ")
  cat("\n", title, " (", part, size(values), "):\n", sep = "")
  print(corner, digits = digits, ...)
}

count_of <- function(n, noun) {
  paste0(format(n, big.mark = ",", scientific = FALSE), " ", noun, if (n != 1) "s")
}
