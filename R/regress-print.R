#' @rdname coef.loadstone_regression
#' @export
summary.loadstone_regression <- function(object, ...) {
  check_no_dots(...)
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
      count_of(
        nrow(fit$pca$rotation),
        if (isFALSE(fit$pca$scale)) "predictor" else "scaled predictor"
      ),
      ", in ",
      count_of(fit$pca$n, "row")
    ),
    sprintf("The components hold %.2f%% of the predictors' variance.", 100 * share),
    sprintf("Cross-validated RMSEP: %.4g", rmsep)
  )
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
  show <- function(title, table, vif) {
    cat("\n", title, ":\n", sep = "")
    shown <- utils::head(cbind(VIF = c(NA, vif), table), max_rows)
    rownames(shown) <- utils::head(rownames(table), max_rows)
    stats::printCoefmat(
      shown,
      digits = digits,
      cs.ind = 2:3,
      tst.ind = 4L,
      na.print = "",
      signif.stars = FALSE,
      ...
    )
    if (nrow(table) > max_rows) cat("and", nrow(table) - max_rows, "more\n")
  }
  show("Predictors in their original units, with their VIF before", x$coefficients, x$vif$before)
  show("Components, with their VIF after", x$components, x$vif$after)
  f <- x$fstatistic
  number <- function(value) format(value, digits = digits)
  cat(
    "\nResidual standard error: ",
    number(x$sigma),
    " on ",
    f[3L],
    " degrees of freedom\n",
    "R-squared: ",
    number(x$r.squared),
    ", adjusted: ",
    number(x$adj.r.squared),
    "\n",
    "F(",
    f[2L],
    ", ",
    f[3L],
    ") = ",
    number(f[1L]),
    ", p-value: ",
    format.pval(x$p.value, digits),
    "\n",
    sep = ""
  )
  if (f[2L] < length(x$vif$before)) {
    writeLines(c(
      "",
      strwrap(paste0(
        "Standard errors and intervals are for the coefficients of the ",
        f[2L],
        "-component model. ",
        "They leave out the bias from the dropped components, and need not cover the slopes of ",
        "the full model."
      ))
    ))
  }
  invisible(x)
}
