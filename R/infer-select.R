#' How many components to keep
#'
#' Applies six rules side by side.
#'
#' @details
#' * `threshold`: the fewest components that hold that share of the variance.
#' * `kaiser`: those with more variance than the average variable, which for
#'   scaled data is an eigenvalue above 1.
#' * `broken_stick`: the leading ones whose share exceeds that of the matching
#'   piece of a randomly broken stick.
#' * `parallel` (Horn): the leading ones whose eigenvalue exceeds its 95th percentile for
#'   independent variables. The draws follow [set.seed()].
#' * `map` (Velicer): the number that, partialled out, leaves the least mean
#'   squared correlation. It needs 3 to 2,000 variables, none constant.
#' * `gavish_donoho`: those whose singular value exceeds the optimal hard
#'   threshold for white noise of unknown level. It assumes that most components
#'   are noise.
#'
#' Parallel analysis shuffles the values of each variable, with the weights and the gaps left
#' in their places, and estimates each draw just as the data were. It so finds a component in
#' 5% of data sets that have none. For Pearson's correlations of complete, equally weighted
#' data whose tails are not heavy, and for a summary, a matrix or a fit, it draws from the
#' normal distribution instead, which takes no time in the number of rows. At most 134 million
#' values are shuffled.
#'
#' A rule is `NA` where the input cannot support it, and the result says why. In particular, a
#' fit does not hold its rows: with weights, gaps or rank correlations, pass the data.
#'
#' @param x Data as for [pca_fit()]; a covariance or correlation matrix, with its `n`
#'   in `...` if that is known; a list as for [pca_cov()]; or a fit with every eigenvalue.
#'   For the methods, a result of `pca_select()`.
#' @param formula,data A formula with no response, and the data that hold its variables.
#' @param ... The arguments of [pca_input], such as `scale. = TRUE`, and `rank.` to impute
#'   with. For a matrix or list, those of [pca_cov()].
#' @param threshold A number above 0 and at most 1: the share of variance to reach.
#' @param times A whole number of draws for parallel analysis.
#' @inheritParams base::as.data.frame
#' @return A list of class `"loadstone_selection"`:
#' * `k`: the count by each rule, a named integer vector.
#' * `reasons`: for each rule that is `NA`, why.
#' * `table`: a data frame with each component's `eigenvalue`, `share` and `cumulative` share,
#'   and the `parallel`, `broken_stick` and `map` criteria.
#'
#' `as.data.frame()` gives `table`. `tidy()` gives a row for each `rule`, with its `k`, the
#' `cumulative` share of those components, and the `reason` if there is none.
#' @examples
#' set.seed(1)
#' pca_select(mtcars, scale. = TRUE)
#' plot(pca_select(Harman74.cor))
#' @export
pca_select <- function(x, ...) UseMethod("pca_select")

#' @rdname pca_select
#' @export
pca_select.formula <- function(formula, data = NULL, ..., x) {
  pca_select.default(with_data(formula, data, x), ...)
}

#' @rdname pca_select
#' @export
pca_select.default <- function(x, ..., threshold = 0.9, times = 100) {
  check_share(threshold, "threshold", one = TRUE)
  check_count(times, "times", max = .Machine$integer.max)
  source <- selection_source(x, ...)
  fit <- source$fit
  reasons <- unsupported_rules(fit, source$input)
  # Each factor of a mixed fit spans one dimension less than it has levels.
  factors <- if (!is.null(fit$blueprint$indicators)) fit$blueprint$xlevels
  p <- nrow(fit$rotation) - length(factors)
  degrees <- fit$n - !isFALSE(fit$center)
  kept <- seq_len(min(p, degrees, na.rm = TRUE))
  line <- if (is.na(reasons["parallel"])) parallel_line(source, length(kept), times) else NA_real_
  if (anyNA(line) && is.na(reasons["parallel"])) {
    reasons[["parallel"]] <- "no shuffled copy of the data could be fitted"
  }
  map <- if (is.na(reasons["map"])) checked(core_partial_correlations(fit$rotation, fit$sdev))
  if (all(is.na(map)) && is.na(reasons["map"])) {
    reasons[["map"]] <- "a variable is constant"
  }
  shares <- variance_shares(fit)[kept]
  rules <- spectrum_rules(fit, kept, p, line)
  table <- data.frame(
    component = kept,
    eigenvalue = fit$sdev[kept]^2,
    share = shares,
    cumulative = cumsum(shares),
    parallel = line^2,
    broken_stick = rules$stick,
    map = as.double(map)[kept + 1L]
  )
  k <- unlist(c(rules, threshold = count_to_share(fit, threshold), map = which.min(map)[1L] - 1L)[
    names(rule_labels)
  ])
  storage.mode(k) <- "integer"
  k[names(reasons)] <- NA
  result <- list(k = k, table = table, threshold = threshold, reasons = reasons)
  structure(result, class = "loadstone_selection")
}

# The `fit` and, if the rows are at hand, the `input` and the `spec` that gave it.
selection_source <- function(x, ..., rank. = NULL, method = "auto") {
  source <- if (inherits(x, "loadstone")) {
    check_no_dots(...)
    check_class(x, "loadstone_fit", "x", "a fit with every eigenvalue, as from pca_fit()")
    list(fit = x)
  } else {
    settings <- full_settings(rank. = rank., method = method)
    input <- weighty_input(published_input(x, ...))
    check_size(min(input$table$n, input$table$p))
    spec <- estimation_spec(input, settings$solver, imputed = settings$rank)
    fit <- fit_input(input, spec, retx = FALSE)
    plan <- list(input = input, spec = spec)
    c(list(fit = fit), if (!isTRUE(input$table$summarized)) plan_for_variables(plan, fit))
  }
  if (source$fit$sdev[1L] == 0) {
    fail("value", "{.arg x} has no variance.")
  }
  check_variance_range(source$fit)
  source
}

# `among` is the number of variables that Kaiser's rule takes the average of.
spectrum_rules <- function(fit, kept, among, line = NA_real_) {
  long_side <- max(fit$n - !isFALSE(fit$center), nrow(fit$rotation), na.rm = TRUE)
  shares <- variance_shares(fit)[kept]
  line <- rep_len(line, length(kept))
  checked(core_spectrum_rules(fit$sdev[kept], shares, line, among, long_side))
}

# What keeps a fit from being that of complete, equally weighted rows as they are. NULL if nothing.
irregularity <- function(fit, input) {
  has_gaps <- if (is.null(input)) {
    identical(fit$blueprint$missing, "mean") ||
      any((fit$imputation$gaps %||% !is.null(fit$imputation)) > 0, na.rm = TRUE)
  } else {
    input$missing != "fail" && any(row_gaps(input$table) > 0L)
  }
  found <- c(
    "unequal weights" = isTRUE(fit$n_effective < fit$n * (1 - 1e-9)),
    "gaps" = has_gaps,
    "rank correlations" = !is.null(fit$correlation),
    "categories" = !is.null(fit$blueprint$indicators),
    "clipped values" = !is.null(fit$blueprint$clip)
  )
  if (any(found)) names(which(found))[1L]
}

most_shuffled <- 2^27

# The reason for each rule that does not apply.
unsupported_rules <- function(fit, input) {
  p <- nrow(fit$rotation)
  irregular <- irregularity(fit, input)
  no_size <- if (is.na(fit$n)) "the sample size is unknown"
  uncentred <- if (isFALSE(fit$center)) "the data are not centred"
  shuffling <- if (is.null(irregular)) {
    NULL
  } else if (is.null(input)) {
    paste("with", irregular, "it needs the rows, so pass the data")
  } else if (as.double(fit$n) * p > most_shuffled) {
    paste("with", irregular, "it shuffles the values, and there are too many")
  }
  vectors <- if (p < 3L || p > 2000L) {
    "it takes 3 to 2,000 variables"
  } else if (ncol(fit$rotation) < length(fit$sdev)) {
    "the fit did not keep all its components"
  }
  uneven <- if (!is.null(irregular) && irregular != "clipped values") {
    paste("it assumes the same noise in every value, which", irregular, "rule out")
  }
  c(
    character(),
    parallel = no_size %||% uncentred %||% shuffling,
    map = uncentred %||% vectors,
    gavish_donoho = no_size %||% uneven
  )
}

# The standard deviations that the components must exceed.
parallel_line <- function(source, count, times) {
  fit <- source$fit
  table <- source$input$table
  shuffles <- !is.null(table) && as.double(table$n) * table$p <= most_shuffled &&
    (!is.null(irregularity(fit, source$input)) || checked(core_tails_matter(table), table))
  if (!shuffles) {
    return(checked(core_normal_line(fit$column_sd, fit$n - 1, times, draw_seed())))
  }
  spec <- for_replicates(source$spec)
  spec$rank <- 1L
  checked(core_permuted_line(table, spec, count, times, draw_seed()), table)
}
