#' @rdname tucker_congruence
#' @export
print.loadstone_congruence <- function(x, digits = 4L, ...) {
  cat("Mean absolute Tucker congruence: ", decimals(x$tucker_value, digits), "\n\n", sep = "")
  pairs <- congruence_table(x)
  pairs$congruence <- decimals(pairs$congruence, digits)
  print(pairs, row.names = FALSE, ...)
  invisible(x)
}

#' @rdname tucker_congruence
#' @export
tidy.loadstone_congruence <- function(x, ...) {
  check_no_dots(...)
  new_tibble(as.list(congruence_table(x)))
}

#' @rdname tucker_congruence
#' @export
as.data.frame.loadstone_congruence <- function(x, row.names = NULL, optional = FALSE, ...) {
  congruence_table(x)
}

congruence_table <- function(congruence) {
  pairs <- congruence$matrix
  data.frame(
    a = rownames(pairs) %||% seq_len(nrow(pairs)),
    b = (colnames(pairs) %||% seq_len(ncol(pairs)))[congruence$perm],
    congruence = congruence$tucker_vector
  )
}

#' @rdname pca_compare
#' @export
print.loadstone_comparison <- function(x, digits = 4L, max_components = 10L, ...) {
  k <- length(x$tied)
  cat(verdict(x), " (", count_of(k, "component"), " compared)\n", sep = "")
  cat("  Congruence of loadings: ", decimals(x$loadings$tucker_value, digits), "\n", sep = "")
  if (!is.null(x$scores)) {
    cat("  Congruence of scores:   ", decimals(x$scores$tucker_value, digits), "\n", sep = "")
  }
  gap <- x$differences[["correlation"]]
  if (isTRUE(gap >= 1e-6)) {
    cat("  Correlations of components differ by up to ", decimals(gap, digits), "\n", sep = "")
  }
  cat("  Angle between subspaces: ", decimals(x$angle, 2L), " degrees\n\n", sep = "")
  table <- Filter(function(column) !all(is.na(column)), comparison_table(x))
  numbers <- vapply(table, is.double, TRUE)
  table[numbers] <- lapply(table[numbers], decimals, digits)
  table$tied <- if (any(x$tied)) ifelse(x$tied, "yes", "")
  names(table) <- chartr("_", " ", names(table))
  print(utils::head(table, check_count(max_components, "max_components")), row.names = FALSE, ...)
  if (k > max_components) {
    cat("and", k - max_components, "more\n")
  }
  if (any(x$tied)) {
    cat("\nTied components are arbitrary; only the subspace that they span counts.\n")
  }
  invisible(x)
}

verdict <- function(comparison) {
  gaps <- as.list(comparison$differences)
  degrees <- gaps$degrees %||% max(cosine_degrees(comparison$loadings$tucker_vector))
  within <- paste("within", format(ceiling(100 * max(degrees, 0.01)) / 100), "degrees")
  near <- all(c(gaps$share, gaps$scores) < 0.003, gaps$correlation < 0.02, na.rm = TRUE)
  if (comparison$same) {
    "The same solution, up to sign"
  } else if (degrees < 1 && near) {
    paste("Nearly the same solution: loadings", within)
  } else if (degrees < cosine_degrees(0.95)) {
    paste0("Not the same solution, but the loadings are alike: ", within)
  } else {
    "Different solutions"
  }
}

#' @rdname pca_compare
#' @export
tidy.loadstone_comparison <- function(x, ...) {
  check_no_dots(...)
  new_tibble(as.list(comparison_table(x)))
}

#' @rdname pca_compare
#' @export
as.data.frame.loadstone_comparison <- function(x, row.names = NULL, optional = FALSE, ...) {
  comparison_table(x)
}

comparison_table <- function(x) {
  data.frame(
    congruence_table(x$loadings)[c("a", "b")],
    loadings = abs(x$loadings$tucker_vector),
    scores = abs(x$scores$tucker_vector %||% NA_real_),
    cumulative_a = x$variance$a,
    cumulative_b = x$variance$b,
    tied = x$tied
  )
}

decimals <- function(x, digits) formatC(x, check_count(digits, "digits", 0, 22), format = "f")
