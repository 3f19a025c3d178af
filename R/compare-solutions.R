#' Compare two solutions
#'
#' Says whether two fits are the same up to the signs and order of their
#' components, and if not, how close they are.
#'
#' Components whose standard deviations tie to six digits are
#' arbitrary within the subspace that they span, so they are judged by the angle
#' between those subspaces. Two fits count as the same if all such angles are
#' below 0.01 degrees, the shares of variance agree to `1e-6`, and the scores of
#' the other components have congruence 1 to `1e-6`.
#'
#' @param a,b Fits from this package, [stats::prcomp()], [stats::princomp()] or
#'   `psych::principal()`; results of [pca_rotate()]; or tables of loadings,
#'   typed as for [pca_cov()].
#' @param k A whole number of leading components. By default, all that both fits
#'   hold, except those with no variance, whose directions are arbitrary.
#' @return A list of class `"loadstone_comparison"`:
#' * `same`: `TRUE` or `FALSE`.
#' * `loadings`, `scores`: results of [tucker_congruence()]. `scores` is `NULL`
#'   unless both fits have scores for the same rows.
#' * `variance`: a data frame of the cumulative shares of variance, `a` and `b`.
#' * `angle`: the largest angle between the spans of the `k` components, in degrees.
#' * `tied`: for each component of `a`, whether it ties with another.
#' @examples
#' pca_compare(pca_fit(USArrests, scale. = TRUE), prcomp(USArrests, scale. = TRUE))
#' pca_compare(pca_fit(iris[1:50, 1:4]), pca_fit(iris[51:100, 1:4]), k = 2)
#' @export
pca_compare <- function(a, b, k = NULL) {
  a <- as_solution(a, "a")
  b <- as_solution(b, "b")
  held <- min(ncol(a$loadings), ncol(b$loadings))
  k <- k %||% max(min(held, count_nonnull(a), count_nonnull(b)), 1L)
  kept <- seq_len(check_count(k, "k", max = held, limit = "the components in both fits"))
  rows <- match_variables(
    rownames(a$loadings),
    nrow(a$loadings),
    rownames(b$loadings),
    nrow(b$loadings),
    "b",
    "variable"
  )
  left <- a$loadings[, kept, drop = FALSE]
  right <- b$loadings[rows, kept, drop = FALSE]
  groups <- tie_groups(a)
  result <- list(
    same = NA,
    loadings = tucker_congruence(left, right),
    scores = compare_scores(a$scores, b$scores, kept),
    variance = data.frame(
      component = kept,
      a = cumsum(a$shares[kept]),
      b = cumsum(b$shares[kept])
    ),
    angle = subspace_angle(left, right),
    tied = (groups %in% groups[duplicated(groups)])[kept]
  )
  share_gaps <- a$shares[kept] - b$shares[result$loadings$perm]
  result$same <- is_same_solution(result, left, right, groups, share_gaps)
  structure(result, class = "loadstone_comparison")
}

# The loadings, the scores if any, and the shares of variance, NA if unknown.
# Only principal axes can tie: a rotation has fixed its own.
as_solution <- function(fit, arg) {
  solution <- function(loadings, scores, shares, principal = TRUE) {
    list(
      loadings = unclass(loadings),
      scores = scores,
      shares = unname(shares),
      principal = principal
    )
  }
  if (inherits(fit, c("loadstone", "prcomp"))) {
    solution(fit$rotation, fit[["x"]], variance_shares(fit))
  } else if (inherits(fit, "loadstone_rotation")) {
    solution(fit$loadings, fit[["x"]], fit$variance / fit$pca$total_variance, FALSE)
  } else if (inherits(fit, "princomp")) {
    solution(fit$loadings, fit$scores, fit$sdev^2 / sum(fit$sdev^2))
  } else if (inherits(fit, "principal")) {
    shares <- fit$Vaccounted["SS loadings", ] / sum(fit$values)
    solution(fit$loadings, fit$scores, shares, identical(fit$rotation, "none"))
  } else if (length(dim(fit)) == 2L) {
    loadings <- read_loadings(fit, arg)
    solution(loadings, NULL, rep(NA_real_, ncol(loadings)), FALSE)
  } else {
    fail_argument(fit, arg, "a fit, a rotated solution or a table of loadings")
  }
}

read_loadings <- function(x, arg) {
  x <- read_cells(x, arg)
  x <- x[rowSums(!is.na(x)) > 0, colSums(!is.na(x)) > 0, drop = FALSE]
  if (length(x) == 0L) {
    fail("value", "{.arg {arg}} is empty.")
  }
  if (!all(is.finite(x))) {
    fail_cell(
      x,
      !is.finite(x),
      paste0("`", arg, "` has no loading in {cell}."),
      i = "A loading that a paper suppressed is not zero; the comparison needs them all."
    )
  }
  x
}

count_nonnull <- function(solution) {
  sum(!(solution$shares <= 1e-24 * solution$shares[1L]) | is.na(solution$shares))
}

# A group number for each component; neighbours that tie share one.
tie_groups <- function(solution) {
  sdev <- sqrt(solution$shares)
  gaps <- abs(diff(sdev))
  cumsum(c(
    TRUE,
    !solution$principal | is.na(gaps) | gaps > 1e-6 * sdev[-length(sdev)] + 1e-12 * sdev[1L]
  ))
}

subspace_angle <- function(a, b) checked(core_subspace_angle(a, b)) * 180 / pi

compare_scores <- function(a, b, kept) {
  if (is.null(a) || is.null(b)) {
    return(NULL)
  }
  complete <- function(scores) stats::na.omit(scores[, kept, drop = FALSE])
  a <- complete(a)
  b <- complete(b)
  if (identical(rownames(a), rownames(b))) {
    rownames(a) <- NULL
  }
  named <- !is.null(rownames(a)) && !is.null(rownames(b))
  if (nrow(a) == nrow(b) && (!named || setequal(rownames(a), rownames(b)))) tucker_congruence(a, b)
}

is_same_solution <- function(result, left, right, groups, share_gaps) {
  single <- !result$tied
  # A tie that `k` cuts through cannot be judged.
  kept <- seq_along(single)
  whole <- kept[result$tied & !groups[kept] %in% groups[-kept]]
  tied_angles <- vapply(
    split(whole, groups[whole]),
    function(j) {
      subspace_angle(left[, j, drop = FALSE], right[, j, drop = FALSE])
    },
    1
  )
  angles <- c(tied_angles, acos(abs(result$loadings$tucker_vector[single])) * 180 / pi)
  scores <- if (!is.null(result$scores)) abs(result$scores$tucker_vector[single])
  all(angles < 0.01, scores > 1 - 1e-6, abs(share_gaps) < 1e-6, na.rm = TRUE)
}

#' @export
print.loadstone_comparison <- function(x, digits = 4L, max_components = 10L, ...) {
  k <- length(x$tied)
  verdict <- if (x$same) {
    "The same solution, up to sign"
  } else if (all(abs(x$loadings$tucker_vector) >= 0.95)) {
    "Not the same solution, but the loadings are alike"
  } else {
    "Different solutions"
  }
  cat(verdict, " (", count_of(k, "component"), " compared)\n", sep = "")
  cat("  Congruence of loadings: ", decimals(x$loadings$tucker_value, digits), "\n", sep = "")
  if (!is.null(x$scores)) {
    cat("  Congruence of scores:   ", decimals(x$scores$tucker_value, digits), "\n", sep = "")
  }
  cat("  Angle between subspaces: ", decimals(x$angle, 2L), " degrees\n\n", sep = "")
  table <- pair_labels(x$loadings)
  table$loadings <- decimals(abs(x$loadings$tucker_vector), digits)
  if (!is.null(x$scores)) {
    table$scores <- decimals(abs(x$scores$tucker_vector), digits)
  }
  table[c("cumulative a", "cumulative b")] <- lapply(x$variance[c("a", "b")], decimals, digits)
  if (any(x$tied)) {
    table$tied <- ifelse(x$tied, "yes", "")
  }
  print(utils::head(table, max_components), row.names = FALSE, ...)
  if (k > max_components) {
    cat("and", k - max_components, "more\n")
  }
  if (any(x$tied)) {
    cat("\nTied components are arbitrary; only the subspace that they span counts.\n")
  }
  invisible(x)
}
