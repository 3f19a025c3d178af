#' @rdname pca_rotate
#' @export
predict.loadstone_rotation <- function(object, newdata = NULL, ...) {
  check_no_dots(...)
  if (is.null(newdata)) {
    return(fit_scores(object))
  }
  fit <- object$pca
  project(fit, new_rows(fit, newdata), rotation_parts(fit, object$rotmat)$weights)
}

#' @rdname pca_rotate
#' @export
tidy.loadstone_rotation <- function(x, matrix = c("loadings", "scores", "variance"), ...) {
  check_no_dots(...)
  shares <- unname(x$variance) / x$pca$total_variance
  switch(
    check_choice(matrix, c("loadings", "scores", "variance"), "matrix"),
    loadings = long_table("column", value = x$loadings),
    scores = long_table("row", value = fit_scores(x)),
    variance = new_tibble(list(
      PC = as.double(seq_along(shares)),
      variance = unname(x$variance),
      percent = shares,
      cumulative = cumsum(shares)
    ))
  )
}

#' @rdname pca_rotate
#' @export
augment.loadstone_rotation <- function(x, data = NULL, newdata = NULL, ...) {
  check_no_dots(...)
  augment_scores(predict(x, newdata), data, newdata, x$pca$na.action)
}

# Groups the variables by their largest loading, and sorts each group by it.
structure_order <- function(loadings) {
  main <- max.col(abs(loadings), ties.method = "first")
  order(main, -abs(loadings[cbind(seq_along(main), main)]))
}

#' @rdname pca_rotate
#' @export
print.loadstone_rotation <- function(x, digits = 2L, cutoff = 0.3, sort = TRUE, ...) {
  check_no_dots(...)
  if (!is_number(cutoff)) {
    fail_argument(cutoff, "cutoff", "a number")
  }
  k <- ncol(x$loadings)
  cells <- decimals(x$loadings, digits)
  cells[abs(x$loadings) < cutoff * x$pca$column_sd] <- ""
  cells <- cbind(cells, communality = decimals(x$communality, digits))
  rownames(cells) <- rownames(x$loadings) %||% seq_len(nrow(cells))
  if (check_flag(sort, "sort")) {
    cells <- cells[structure_order(x$loadings), , drop = FALSE]
  }
  cat(count_of(k, "component"), ", rotation: ", x$method, " (cut-off ", cutoff, ")\n\n", sep = "")
  print(cells, quote = FALSE, right = TRUE)
  shares <- x$variance / x$pca$total_variance
  cat("\n")
  print(round(
    rbind(Variance = x$variance, Share = shares, Cumulative = cumsum(shares)),
    digits + 1L
  ))
  if (is_oblique(x)) {
    cat("\nCorrelations of the components:\n")
    print(round(x$phi, digits))
  }
  invisible(x)
}
