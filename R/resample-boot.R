#' Bootstrap loadings, eigenvalues and shares
#'
#' Refits the centring, scaling, components and rotation on resampled rows. Each
#' replicate's components are matched and signed to fit the sample's before they
#' are summarised.
#'
#' @details
#' Loadings get percentile intervals. Sample eigenvalues are biased apart, and
#' percentiles would double that bias, so they get basic intervals on the log
#' scale, and shares on the logit scale. Both are those of the unrotated
#' components. Components with nearly equal eigenvalues mix, and their unrotated
#' loadings have wide intervals; `rotate = "procrustes"` leaves that mixing out.
#'
#' A replicate with a constant column under scaling, or with fewer than `k`
#' components, is left out and counted, with a warning. The draws follow
#' [set.seed()] and not the thread count. The replicates may take 4 GB, at
#' `8 * k * (ncol(x) + 2)` bytes each.
#'
#' @param x Data as for [pca_fit()], with their rows at hand. For `tidy()`, a result of
#'   `pca_boot()`.
#' @param formula,data A formula with no response, and the data that hold its variables.
#' @param k A whole number of components; by default, all. For a small `k`, large data are
#'   solved as by [pca_top()].
#' @param ... The arguments of [pca_input], and `normalize` and the settings of the
#'   rotation as for [pca_rotate()].
#' @param rotate A string: any method of [pca_rotate()]. `"procrustes"` turns each
#'   replicate onto the unrotated sample loadings.
#' @param times A whole number of replicates.
#' @param level A number between 0 and 1: the confidence level.
#' @param matrix A string: `"loadings"`, `"eigenvalues"` or `"shares"`.
#' @return A list of class `"loadstone_bootstrap"`:
#' * `loadings`: those of the sample, as from [pca_rotate()], with `se`, `lower`
#'   and `upper` in the same shape.
#' * `eigenvalues`, `shares`: data frames with `estimate`, `se`, `lower` and `upper`.
#' * `times`, `degenerate`: the replicates drawn, and those left out.
#' @examples
#' set.seed(1)
#' boot <- pca_boot(mtcars, k = 2, scale. = TRUE, rotate = "varimax", times = 200)
#' boot
#' head(tidy(boot))
#' @export
pca_boot <- function(x, ...) UseMethod("pca_boot")

#' @rdname pca_boot
#' @export
pca_boot.formula <- function(formula, data = NULL, k = NULL, ..., x) {
  pca_boot.default(with_data(formula, data, x), k, ...)
}

#' @rdname pca_boot
#' @export
pca_boot.default <- function(x, k = NULL, ..., rotate = "none", times = 1000, level = 0.95) {
  check_share(level, "level")
  plan <- resampling_plan(x, k, rotate, ..., .uses = list(rows = "the bootstrap"))
  k <- plan$k
  check_times(times, k * (plan$input$table$p + 2), min = 2)
  solution <- planned_solution(plan, plan$input)
  plan <- plan_for_variables(plan, solution$pca)
  loadings <- solution$loadings
  tail <- (1 - level) / 2
  core <- checked(core_bootstrap(plan$input$table, plan, loadings, times, tail, draw_seed()))
  cells <- function(j) {
    array(core$summary[seq_along(loadings), j], dim(loadings), dimnames(loadings))
  }
  kept <- seq_len(k)
  rest <- core$summary[-seq_along(loadings), , drop = FALSE]
  result <- list(
    loadings = loadings,
    se = cells(1L),
    lower = cells(2L),
    upper = cells(3L),
    eigenvalues = basic_intervals(solution$pca$sdev[kept]^2, rest[kept, , drop = FALSE], log, exp),
    shares = basic_intervals(
      variance_shares(solution$pca)[kept],
      rest[k + kept, , drop = FALSE],
      function(share) stats::qlogis(pmin(share, 1 - 1e-15)),
      stats::plogis
    ),
    level = level,
    rotate = rotate,
    times = as.integer(times),
    degenerate = warn_degenerate(core$degenerate, times)
  )
  structure(result, class = "loadstone_bootstrap")
}

# Reflects the replicates' quantiles about the estimate, on the scale of `link`.
basic_intervals <- function(estimate, summary, link, inverse) {
  bounds <- inverse(2 * link(estimate) - link(summary[, 3:2, drop = FALSE]))
  data.frame(
    component = seq_along(estimate),
    estimate = estimate,
    se = summary[, 1L],
    lower = bounds[, 1L],
    upper = bounds[, 2L]
  )
}

#' @rdname pca_boot
#' @export
tidy.loadstone_bootstrap <- function(x, matrix = c("loadings", "eigenvalues", "shares"), ...) {
  check_no_dots(...)
  matrix <- check_choice(matrix, c("loadings", "eigenvalues", "shares"), "matrix")
  if (matrix == "loadings") {
    return(long_table(
      "column",
      estimate = x$loadings,
      std.error = x$se,
      conf.low = x$lower,
      conf.high = x$upper
    ))
  }
  new_tibble(stats::setNames(
    as.list(x[[matrix]]),
    c("PC", "estimate", "std.error", "conf.low", "conf.high")
  ))
}

#' @export
print.loadstone_bootstrap <- function(x, digits = 2L, max_rows = 30L, ...) {
  cat(
    "Bootstrap of ",
    count_of(ncol(x$loadings), "component"),
    ", rotation: ",
    x$rotate,
    " (",
    count_of(x$times, "replicate"),
    ", ",
    x$degenerate,
    " degenerate)\n",
    sep = ""
  )
  cells <- decimals(x$loadings, digits)
  cells[] <- paste0(cells, " (", decimals(x$se, digits + 1L), ")")
  print_corner(
    "Loadings with standard errors",
    cells,
    max_rows,
    seq_len(ncol(cells)),
    digits,
    quote = FALSE,
    right = TRUE
  )
  for (part in c("eigenvalues", "shares")) {
    cat("\nUnrotated ", part, " with ", 100 * x$level, "% intervals:\n", sep = "")
    print(x[[part]], digits = digits + 1L, row.names = FALSE)
  }
  invisible(x)
}
