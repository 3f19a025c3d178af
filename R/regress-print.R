#' @rdname coef.loadstone_regression
#' @export
summary.loadstone_regression <- function(object, ..., k = NULL) {
  check_no_dots(...)
  object <- with_components(object, k)
  overall <- glance(object)
  structure(
    list(
      heading = regression_heading(object),
      coefficients = coefficient_table(object, "original"),
      components = coefficient_table(object, "components"),
      vif = list(
        before = object$vif,
        after = stats::setNames(object$component_vif, component_names(object$k))
      ),
      sigma = overall$sigma,
      r.squared = overall$r.squared,
      adj.r.squared = overall$adj.r.squared,
      fstatistic = c(value = overall$statistic, numdf = object$k, dendf = object$df.residual),
      p.value = overall$p.value
    ),
    class = "summary.loadstone_regression"
  )
}

regression_heading <- function(fit) {
  share <- sum(variance_shares(fit$pca)[seq_len(fit$k)])
  rmsep <- fit$cv$rmsep[fit$cv$k == fit$k]
  c(
    paste0(
      "Regression of ",
      fit$response,
      " on ",
      count_of(fit$k, "component"),
      " of ",
      predictors_in_rows(fit$pca)
    ),
    sprintf("The components hold %.2f%% of the predictors' variance.", 100 * share),
    sprintf("Cross-validated RMSEP: %.4g", rmsep)
  )
}

predictors_in_rows <- function(pca) {
  noun <- if (isFALSE(pca$scale)) "predictor" else "scaled predictor"
  paste0(count_of(nrow(pca$rotation), noun), ", in ", count_of(pca$n, "row"))
}

#' @export
print.loadstone_regression <- function(x, digits = 4L, max_rows = 30L, ...) {
  writeLines(regression_heading(x))
  print_corner("Coefficients", cbind(Estimate = coef(x)), max_rows, 1L, digits, ...)
  invisible(x)
}

#' @export
print.summary.loadstone_regression <- function(x, digits = 4L, max_rows = 30L, ...) {
  writeLines(x$heading)
  f <- x$fstatistic
  is_full <- f[2L] == length(x$vif$before)
  vif <- x$vif$before
  print_coefficients("Components", x$components, NULL, digits, max_rows, ...)
  title <- "Predictors, in their own units"
  print_coefficients(title, x$coefficients, vif, digits, max_rows, ...)
  number <- function(value) format(value, digits = digits)
  writeLines(c(
    "",
    sprintf("Residual standard error: %s on %s degrees of freedom", number(x$sigma), f[3L]),
    sprintf("R-squared: %s, adjusted: %s", number(x$r.squared), number(x$adj.r.squared)),
    if (f[2L] > 0) {
      p <- format.pval(x$p.value, digits)
      sprintf("F(%s, %s) = %s, p-value: %s", f[2L], f[3L], number(f[1L]), p)
    }
  ))
  notes <- c(
    if (any(is.finite(vif))) {
      "VIF is how many times a slope's variance would grow in ordinary least squares, for
       its predictor's overlap with the others."
    },
    if (any(is.finite(vif)) && any(is.infinite(vif))) "It is blank where that overlap is exact.",
    if (!is_full) {
      paste0(
        "The predictors' standard errors are those of the ", f[2L], "-component model. They leave ",
        "out the bias from the dropped components, so there are no tests of single predictors."
      )
    }
  )
  if (length(notes) > 0L) {
    writeLines(c("", strwrap(paste(notes, collapse = " "))))
  }
  invisible(x)
}

# Columns with nothing in them are left out.
print_coefficients <- function(title, table, vif, digits, max_rows, ...) {
  cat("\n", title, ":\n", sep = "")
  rows <- seq_len(min(nrow(table), check_count(max_rows, "max_rows")))
  column <- function(values, format) ifelse(is.finite(values), format(values, digits = digits), "")
  shown <- cbind(
    Estimate = column(table[rows, 1L], format),
    "Std. Error" = column(table[rows, 2L], format),
    "t value" = column(table[rows, 3L], function(values, digits) decimals(values, 2L)),
    "Pr(>|t|)" = column(table[rows, 4L], format.pval),
    VIF = column(c(NA, vif)[rows], function(values, digits) decimals(values, 1L))
  )
  rownames(shown) <- rownames(table)[rows]
  print(shown[, colSums(shown != "") > 0L, drop = FALSE], quote = FALSE, right = TRUE, ...)
  if (nrow(table) > max_rows) cat("and", nrow(table) - max_rows, "more\n")
}
