#' Outliers by Hotelling's T2 and the residual Q
#'
#' `t2` measures how far a row is from the centre within the first `k`
#' components; `q` is its squared distance from them.
#'
#' @details
#' Each limit is exceeded by about `1 - level` of clean rows, so `outlier` is true for up to
#' twice that share.
#'
#' The default limits do not need normal data. They are quantiles of the fitted rows' own
#' distances, leaving out gross outliers so that these do not hide each other. New rows lie
#' further from the components than fitted ones, and on wide data nearer to the centre, so for
#' them each fitted row counts as if it had been left out of the fit. Rows of weight zero are
#' judged as new. A row whose gaps were imputed shows only a part of its distances, and gets lower
#' limits. A `level` with fewer than about three fitted rows beyond it is extrapolated as for
#' normal data.
#' If many rows may be outliers, use [pca_robust()], whose kept rows alone set the limits.
#'
#' A fit without scores gets the limits of normal data with its eigenvalues, from a fixed
#' simulation. A [pca_top()] fit lacks those eigenvalues, and so needs its scores.
#'
#' @param fit A fit from this package.
#' @param newdata Rows or a source as for [predict.loadstone()], or `NULL` for the fitted rows.
#' @param ... For `newdata`: `missing`, `observations`, `assay` and `keep`, as for
#'   [predict.loadstone()].
#' @param k A whole number of components. By default, those of a fit that kept only some. For a
#'   fit that kept them all, those that are above both the average and the noise (the
#'   `gavish_donoho` rule of [pca_select()]), and at least one.
#' @param level A number between 0 and 1: the share of clean rows within each limit.
#' @param limits A string: `"empirical"`, or `"normal"` for the limits of normal data. The limit of
#'   T2 is then the usual one, from a beta distribution for fitted rows and an F distribution for
#'   new ones.
#' @param x A result of `pca_outliers()`.
#' @inheritParams base::as.data.frame
#' @return A data frame with a row for each observation: `t2`, `q`, `t2_limit`,
#'   `q_limit`, and `outlier`, which is `TRUE` if either limit is exceeded. Its attributes `k` and
#'   `level` say what was used. For a source, a function that gives that for the next chunk, and
#'   `NULL` at the end; for a Spark table, a lazy table.
#'
#' `as.data.frame()` gives the plain table, and `tidy()` a tibble with the names as `row`.
#' @examples
#' fit <- pca_fit(USArrests, scale. = TRUE)
#' result <- pca_outliers(fit, k = 2, level = 0.99)
#' result
#' plot(result)
#' @export
pca_outliers <- function(
  fit,
  newdata = NULL,
  k = NULL,
  level = 0.95,
  ...,
  limits = c("empirical", "normal")
) {
  check_class(fit, "loadstone", "fit", "a fit from this package")
  check_share(level, "level")
  limits <- check_choice(limits, c("empirical", "normal"), "limits")
  k <- outlier_components(check_variance_range(fit), k)
  axes <- score_axes(fit, k)
  whitening <- axes$map / rep(axes$sdev, each = k)
  judge <- function(scores, distances, bounds) {
    t2 <- checked(core_row_norms(turn_scores(scores, whitening), 0L, NULL))^2
    new_outliers(t2, distances^2, bounds, rownames(scores), k, level)
  }
  if (is.null(newdata)) {
    scores <- scores_at_hand(fit, NULL, ...)
    return(judge(scores, fitted_distances(fit, k), fitted_limits(fit, k, level, limits)))
  }
  found <- outlier_limits(fit, k, level, is_new = TRUE, limits)
  finish <- function(scores, table) {
    gaps <- if (!is.null(table$model) && table$n > 0L) row_gaps(table) else integer(table$n)
    shares <- 1 - (table$p - gaps) / nrow(fit$rotation)
    judge(scores, distances(fit, table, scores), row_limits(found, shares))
  }
  score_rows(
    fit,
    newdata,
    fit$rotation[, seq_len(k), drop = FALSE],
    ...,
    .finish = finish,
    .in_spark = spark_outliers(whitening, loading_span(fit, k)$dual, row_limits(found, 0))
  )
}

outlier_components <- function(fit, k) {
  most <- min(fit_rank(fit), fit$n - 2, na.rm = TRUE)
  dimensions <- min(length(fit$sdev), fit$n - 1, na.rm = TRUE)
  if (is.null(k) && inherits(fit, "prcomp") && ncol(fit$rotation) >= dimensions) {
    rules <- spectrum_rules(fit, seq_len(dimensions), dimensions)
    k <- max(min(rules$kaiser, if (!is.na(fit$n)) rules$gavish_donoho, most), 1L)
  }
  k <- check_count(k %||% most, "k", max = most, limit = "the components with a variance to test")
  as.integer(k)
}

row_limits <- function(limits, gap_shares) {
  lapply(limits, function(limit) checked(core_row_limits(limit, gap_shares)))
}

fitted_limits <- function(fit, k, level, limits) {
  shares <- (fit$imputation$gaps %||% integer(nrow(fit$x))) / nrow(fit$rotation)
  shares[is.na(shares)] <- 0
  of_rows <- function(is_new) row_limits(outlier_limits(fit, k, level, is_new, limits), shares)
  found <- of_rows(is_new = FALSE)
  outside <- which(fit$weights == 0)
  if (length(outside) == 0L) {
    return(found)
  }
  Map(function(own, new) replace(own, outside, new[outside]), found, of_rows(is_new = TRUE))
}

new_outliers <- function(t2, q, limits, names, k, level) {
  result <- list2DF(list(
    t2 = t2,
    q = q,
    t2_limit = limits$t2,
    q_limit = limits$q,
    outlier = t2 > limits$t2 | q > limits$q
  ))
  if (!is.null(names)) {
    .rowNamesDF(result, make.names = FALSE) <- make.unique(names)
  }
  structure(result, k = k, level = level, class = c("loadstone_outliers", "data.frame"))
}

#' @rdname pca_outliers
#' @export
as.data.frame.loadstone_outliers <- function(x, row.names = NULL, optional = FALSE, ...) {
  structure(x, k = NULL, level = NULL, class = "data.frame")
}

#' @rdname pca_outliers
#' @export
tidy.loadstone_outliers <- function(x, ...) {
  check_no_dots(...)
  new_tibble(c(list(row = attr(x, "row.names")), as.list(as.data.frame(x))))
}

#' @export
print.loadstone_outliers <- function(x, digits = 3L, max_rows = 20L, ...) {
  table <- as.data.frame(x)
  k <- attr(x, "k", exact = TRUE)
  if (is.null(k) || !all(c("t2", "q", "t2_limit", "q_limit", "outlier") %in% names(x))) {
    print(table, digits = digits, ...)
    return(invisible(x))
  }
  flagged <- format(sum(x$outlier, na.rm = TRUE), big.mark = ",")
  cat(flagged, " of ", count_of(nrow(x), "row"), " beyond a limit, with k = ", k, ".\n", sep = "")
  cat("About ", 100 - 100 * attr(x, "level"), "% of ordinary rows exceed each limit.\n\n", sep = "")
  if (nrow(x) > check_count(max_rows, "max_rows")) {
    cat("The ", max_rows, " furthest out:\n", sep = "")
    excess <- pmax(x$t2 / x$t2_limit, x$q / x$q_limit)
    table <- table[order(excess, decreasing = TRUE)[seq_len(max_rows)], ]
  }
  print(table, digits = digits, ...)
  invisible(x)
}
