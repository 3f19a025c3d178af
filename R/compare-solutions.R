#' Compare two solutions
#'
#' Says whether two fits are the same up to the signs and order of their
#' components, and if not, how close they are.
#'
#' Two solutions are the same if paired components are within 0.01 degrees of
#' each other, and their shares of variance, their correlations (if rotated) and
#' their scores agree to `1e-6`. What one side does not report is not compared.
#'
#' Principal components whose standard deviations tie to six digits are
#' arbitrary within the subspace that they span, so their partners need only lie
#' in it. That holds also for a tie that `k` cuts through, if one of the fits
#' has kept all of its components.
#'
#' @param a,b Each one of:
#' * a fit from this package, or a result of [pca_rotate()];
#' * a fit from [stats::prcomp()], [stats::princomp()], [stats::factanal()],
#'   `psych::principal()`, `psych::fa()`, `FactoMineR::PCA()`,
#'   `irlba::prcomp_irlba()` or `rsvd::rpca()`;
#' * a decomposition from [svd()], [eigen()], irlba or RSpectra;
#' * a rotation from [stats::varimax()], [stats::promax()] or GPArotation;
#' * a table of loadings, typed as for [pca_cov()]. Its rows may have labels or item
#'   numbers, and a column of communalities is left out.
#' @param k A whole number of leading components. By default, all that both fits
#'   hold, except those with no variance, whose directions are arbitrary.
#' @param x A result of `pca_compare()`.
#' @param digits,max_components Whole numbers: how many decimals and components to print.
#' @param row.names,optional Not used.
#' @param ... For `print()`, passed to [print.data.frame()]. Otherwise empty.
#' @return A list of class `"loadstone_comparison"`:
#' * `same`: `TRUE` or `FALSE`.
#' * `loadings`, `scores`: results of [tucker_congruence()], paired by the
#'   loadings. `scores` is `NULL` unless both fits have scores for the same rows.
#' * `variance`: a data frame of the cumulative shares of variance, `a` and `b`;
#'   `NA` where the total is not known, as for a partial SVD. Rotated
#'   components of `b` are added up in the order of their partners.
#' * `angle`: the largest angle between the spans of the `k` components, in degrees.
#' * `tied`: for each component of `a`, whether it ties with another.
#' * `differences`: the largest between partners, in `degrees`, `share` of
#'   variance, `correlation` with other components, and `scores` (one less their
#'   congruence); `NA` where there is nothing to compare.
#'
#' `tidy()` and `as.data.frame()` give a row for each pair of components.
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
  rows <- match_loadings(a$loadings, b$loadings, "b", "variable")
  if (!identical(rows, seq_len(nrow(b$loadings)))) {
    b$loadings <- b$loadings[rows, , drop = FALSE]
  }
  left <- leading_columns(a$loadings, kept)
  right <- leading_columns(b$loadings, kept)
  loadings <- new_congruence(congruences(as_table(left, "a"), as_table(right, "b")))
  scores <- compare_scores(a$scores, b$scores, loadings$perm)
  ties <- compare_ties(a, b, loadings$perm)
  differences <- c(
    degrees = max(ties$degrees, cosine_degrees(loadings$tucker_vector[!ties$tied])),
    share = share_difference(a, b, loadings$perm),
    correlation = correlation_difference(a$phi, b$phi, loadings),
    scores = if (is.null(scores)) NA else max(0, 1 - abs(scores$tucker_vector[!ties$tied]))
  )
  result <- list(
    same = all(differences < c(0.01, 1e-6, 1e-6, 1e-6), na.rm = TRUE),
    loadings = loadings,
    scores = scores,
    variance = list2DF(list(
      component = kept,
      a = cumsum(shares_of(a, kept)),
      b = cumsum(shares_of(b, if (b$principal) kept else loadings$perm))
    )),
    angle = subspace_angle(left, right),
    tied = ties$tied,
    differences = differences
  )
  structure(result, class = "loadstone_comparison")
}

shares_of <- function(solution, components) {
  (solution$variances %||% NA_real_)[components] / solution$total
}

is_null_variance <- function(solution) solution$variances <= 1e-24 * solution$variances[1L]

count_nonnull <- function(solution) {
  if (solution$principal) sum(!is_null_variance(solution)) else Inf
}

# Where a total is unknown, the shares are those within the compared components.
share_difference <- function(a, b, partners) {
  kept <- seq_along(partners)
  if (is.na(a$total) || is.na(b$total)) {
    a$total <- sum(a$variances[kept])
    b$total <- sum(b$variances[kept])
  }
  max(abs(shares_of(a, kept) - shares_of(b, partners)))
}

correlation_difference <- function(a, b, pairs) {
  if (is.null(a) || is.null(b)) {
    return(NA)
  }
  kept <- seq_along(pairs$perm)
  signs <- ifelse(pairs$tucker_vector < 0, -1, 1)
  max(abs(a[kept, kept] - b[pairs$perm, pairs$perm] * outer(signs, signs)))
}

# A group number for each known component; neighbours that tie share one.
tie_groups <- function(solution) {
  if (!solution$principal) {
    return(seq_len(ncol(solution$loadings)))
  }
  sdev <- sqrt(pmax(solution$variances, 0))
  cumsum(c(TRUE, abs(diff(sdev)) > 1e-6 * sdev[-length(sdev)] + 1e-12 * sdev[1L]))
}

# Which of the compared components of `a` tie, and the largest angle by which their
# partners leave the span of their tie. The fit that holds more of the span is the judge.
compare_ties <- function(a, b, partners) {
  if (b$principal && (!a$principal || ncol(b$loadings) > ncol(a$loadings))) {
    ties <- compare_ties(b, a, order(partners))
    return(list(tied = ties$tied[partners], degrees = ties$degrees))
  }
  groups <- tie_groups(a)
  kept <- seq_along(partners)
  tied <- (groups %in% groups[duplicated(groups)])[kept]
  leaves_span <- function(members) {
    tie <- which(groups == groups[members[1L]])
    # A tie that runs to the end spans all that is orthogonal to the components before it.
    last <- max(tie) == nrow(a$loadings) || is_null_variance(a)[max(tie)]
    if (last && b$principal) {
      return(0)
    }
    span <- a$loadings[, tie[tie <= ncol(a$loadings)], drop = FALSE]
    subspace_angle(span, b$loadings[, partners[members], drop = FALSE])
  }
  list(tied = tied, degrees = max(0, vapply(split(kept[tied], groups[kept][tied]), leaves_span, 1)))
}

subspace_angle <- function(a, b) checked(core_subspace_angle(a, b)) * 180 / pi

cosine_degrees <- function(cosines) acos(abs(cosines)) * 180 / pi

compare_scores <- function(a, b, partners) {
  kept <- seq_along(partners)
  if (is.matrix(a) && is.matrix(b) && min(ncol(a), ncol(b)) >= length(kept)) {
    rows <- common_rows(leading_columns(a, kept), leading_columns(b, kept))
    if (!is.null(rows)) {
      new_congruence(congruences(as_table(rows$a, "a"), as_table(rows$b, "b")), partners)
    }
  }
}

# The complete rows of two sets of scores in one order, or NULL if they are not the same rows.
common_rows <- function(a, b) {
  if (anyNA(a) || anyNA(b)) {
    complete <- list(stats::complete.cases(a), stats::complete.cases(b))
    if (nrow(a) == nrow(b) && in_step(a, b) && !identical(complete[[1L]], complete[[2L]])) {
      return(NULL)
    }
    a <- a[complete[[1L]], , drop = FALSE]
    b <- b[complete[[2L]], , drop = FALSE]
  }
  if (nrow(a) != nrow(b) || nrow(a) == 0L) {
    return(NULL)
  }
  if (in_step(a, b)) {
    return(list(a = a, b = b))
  }
  rows <- match(rownames(a), rownames(b))
  if (!anyNA(rows) && !anyDuplicated(rows)) list(a = a, b = b[rows, , drop = FALSE])
}

leading_columns <- function(x, kept) if (ncol(x) == length(kept)) x else x[, kept, drop = FALSE]

# Whether two sets of rows pair up by position.
in_step <- function(a, b) {
  is.null(rownames(a)) || is.null(rownames(b)) || identical(rownames(a), rownames(b))
}
