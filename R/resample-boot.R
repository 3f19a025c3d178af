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
#' components. A row is drawn with its weight and its gaps. The intervals are wider where a few
#' weights carry the sample, and those of eigenvalues and shares reach higher in small samples
#' and where the scores have heavy tails.
#'
#' Components whose eigenvalues the sample cannot tell apart are marked as `tied`: for two
#' neighbours, about where `log(l1 / l2) * sqrt(n) / 2 < 3`, with `n` the effective size. Their
#' eigenvalues' intervals allow for their being equal, and those of their unrotated loadings span
#' every mixture of them. A rotation, or `rotate = "procrustes"`, leaves that mixing out, unless
#' it is with a component beyond `k`.
#'
#' A replicate with a constant column under scaling, or with fewer than `k`
#' components, is left out and counted, with a warning. The draws follow
#' [set.seed()] and not the thread count. The replicates may take 4 GB, at
#' `8 * k * (ncol(x) + 2)` bytes each.
#'
#' @param x Data as for [pca_fit()], with their rows at hand. For the methods, a result of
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
#' @inheritParams base::as.data.frame
#' @return A list of class `"loadstone_bootstrap"`:
#' * `loadings`: those of the sample, as from [pca_rotate()], with `se`, `lower`
#'   and `upper` in the same shape.
#' * `eigenvalues`, `shares`: data frames with `estimate`, `se`, `lower`, `upper` and `tied`.
#' * `tied`: for each unrotated component, whether it may be mixed with others, and `ties`:
#'   a matrix with the `first` and the `last` of those.
#' * `times`, `degenerate`: the replicates drawn, and those left out.
#'
#' `tidy()` gives one of the three with a row for each estimate. `as.data.frame()` gives the
#' loadings with a row for each variable, and each component's bounds beside it.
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
  plan$spec <- for_replicates(plan$spec)
  kept <- seq_len(k)
  shares <- variance_shares(solution$pca)[kept]
  table <- plan$input$table
  core <- checked(core_bootstrap(table, plan, solution, shares, times, level, draw_seed()), table)
  loadings <- solution$loadings
  cells <- function(j) array(core$loadings[, j], dim(loadings), dimnames(loadings))
  tied <- core$last > core$first
  sizes <- function(estimate, found) {
    colnames(found) <- c("se", "lower", "upper")
    data.frame(component = kept, estimate = estimate, found, tied = tied)
  }
  result <- list(
    loadings = loadings,
    se = cells(1L),
    lower = cells(2L),
    upper = cells(3L),
    eigenvalues = sizes(solution$pca$sdev[kept]^2, core$eigenvalues),
    shares = sizes(shares, core$shares),
    tied = tied,
    ties = cbind(first = core$first, last = core$last),
    level = level,
    rotate = rotate,
    times = as.integer(times),
    degenerate = warn_degenerate(core$degenerate, times)
  )
  structure(result, class = "loadstone_bootstrap")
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
  columns <- as.list(x[[matrix]])
  names(columns)[1:5] <- c("PC", "estimate", "std.error", "conf.low", "conf.high")
  new_tibble(columns)
}

#' @rdname pca_boot
#' @export
as.data.frame.loadstone_bootstrap <- function(x, row.names = NULL, optional = FALSE, ...) {
  components <- lapply(colnames(x$loadings), function(name) {
    parts <- lapply(x[c("loadings", "lower", "upper")], function(part) unname(part[, name]))
    stats::setNames(parts, paste0(name, c("", "_lower", "_upper")))
  })
  variables <- rownames(x$loadings) %||% as.character(seq_len(nrow(x$loadings)))
  list2DF(c(list(variable = variables), unlist(components, recursive = FALSE)))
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
  cat("\nUnrotated components, with ", 100 * x$level, "% intervals:\n", sep = "")
  interval <- function(part, write) {
    paste0(write(part$estimate), " (", write(part$lower), " to ", write(part$upper), ")")
  }
  figures <- function(value) format(value, digits = digits + 1L, trim = TRUE)
  sizes <- data.frame(
    eigenvalue = interval(x$eigenvalues, figures),
    share = interval(x$shares, percent),
    row.names = component_names(ncol(x$loadings))
  )
  print(sizes)
  writeLines(strwrap(describe_ties(x)))
  invisible(x)
}

describe_ties <- function(boot) {
  tied <- boot[["tied"]]
  if (!any(tied)) {
    return(character())
  }
  k <- length(tied)
  names <- component_names(k)[tied]
  beyond <- boot$ties[k, "last"] > k
  c("", paste0(
    "The data cannot tell ", sub(", (PC[0-9]+)$", " and \\1", toString(names)), " from ",
    if (length(names) == 1L) "a neighbouring component" else "their neighbours",
    if (boot$rotate == "none") {
      ", so the order and the loadings of these could be quite different in another sample."
    } else if (beyond) {
      paste0(". That includes PC", k + 1L, ", so the rotated loadings depend on a chance cut-off.")
    } else {
      ". That does not affect the rotated loadings."
    }
  ))
}
