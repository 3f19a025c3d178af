#' Compare the components of groups
#'
#' Fits `k` components in each group and gives their congruence, for every pair
#' of groups, with a permutation test of equal structure.
#'
#' @details
#' The rows are centred within their group first, and scaled within it if
#' `scale. = TRUE`, so a difference in means alone is no difference in structure.
#' The test then deals the rows of the two groups out at random; a small p-value
#' says that the groups agree less than such random halves do. Large samples
#' make small differences significant, so read the congruences too. The p-values
#' are not adjusted for the number of components or pairs.
#'
#' Each group keeps its own weights and gaps in every split, so a group that has more of
#' either is not found different for that. To lay one row's gaps on another, the rows are first
#' completed by a random draw from a model of both groups.
#'
#' The standardised rows of two groups are held as a dense matrix, of at most 268 million values.
#'
#' @inheritParams pca_boot
#' @param x Data as for [pca_fit()], with their rows at hand. For the methods, a result of
#'   `pca_compare_groups()`.
#' @param group A vector with the group of each row. With a formula it is looked up in
#'   `data` first. Rows whose group is missing are an error, unless `missing` or
#'   `na.action` lets them be left out.
#' @param ... The arguments of [pca_input] but for `center`, and `normalize` and the
#'   settings of the rotation as for [pca_rotate()].
#' @param rotate A string: any method of [pca_rotate()]. The groups are compared after
#'   Procrustes rotation in any case.
#' @param times A whole number of permutations; with 0 there are no p-values.
#' @inheritParams base::as.data.frame
#' @return A list of class `"loadstone_groups"`:
#' * `congruence`: a data frame with a row for each pair of groups `a` and `b`
#'   and each `component` of `a`. `matched` is its congruence with the best
#'   one-to-one partner in `b`, and `procrustes` that after `b` is turned onto
#'   `a`. `p_matched` and `p_procrustes` are their p-values.
#' * `overall`: the mean Procrustes congruence of each pair, with its `p_value`
#'   and the number of `degenerate` permutations.
#' * `solutions`: each group's result of [pca_rotate()].
#'
#' `tidy()` and `as.data.frame()` give `congruence`.
#' @examples
#' set.seed(1)
#' pca_compare_groups(iris[1:4], iris$Species, k = 2, scale. = TRUE, times = 199)
#' @export
pca_compare_groups <- function(x, ...) UseMethod("pca_compare_groups")

#' @rdname pca_compare_groups
#' @export
pca_compare_groups.formula <- function(formula, data = NULL, group, k, ..., x) {
  pca_compare_groups.default(with_data(formula, data, x), {{ group }}, k, ...)
}

#' @rdname pca_compare_groups
#' @export
pca_compare_groups.default <- function(x, group, k, ..., rotate = "none", times = 999) {
  group <- rlang::enquo(group)
  if (rlang::quo_is_missing(group)) {
    fail("argument", "{.arg group} is missing: give the group of each row.")
  }
  uses <- list(rows = "comparing groups", by_row = list(group = group))
  plan <- resampling_plan(x, check_count(if (!missing(k)) k, "k"), rotate, ..., .uses = uses)
  if (!isTRUE(plan$spec$center)) {
    fail("argument", "Groups are always centred: leave out {.arg center}.")
  }
  check_times(times, 2 * k, min = 0)
  members <- group_members(plan$input)
  check_pool_size(lengths(members), plan$input$table$p)
  solve_all <- function() Map(group_solution, members, names(members), MoreArgs = list(plan))
  solutions <- solve_all()
  # A variable that is constant in any group goes from them all.
  shared <- Reduce(intersect, lapply(solutions, function(s) fitted_positions(plan$input, s$pca)))
  if (length(shared) < plan$input$table$p) {
    plan$input <- keep_variables(plan$input, shared)
    plan$spec[names(plan$input$request)] <- plan$input$request
    solutions <- solve_all()
  }
  groups <- lapply(members, function(rows) select_rows(plan$input$table, rows))
  plan$spec <- for_replicates(plan$spec)
  plan$spec$constant <- if (plan$spec$constant == "drop") "zero" else "fail"
  pairs <- utils::combn(names(groups), 2L, simplify = FALSE)
  tests <- lapply(pairs, function(pair) permutation_test(groups[pair], plan, times))
  stack <- function(part) do.call(rbind, lapply(tests, `[[`, part))
  result <- list(
    congruence = stack("congruence"),
    overall = stack("overall"),
    solutions = solutions,
    rotate = rotate,
    times = as.integer(times)
  )
  warn_degenerate(sum(result$overall$degenerate), times * length(pairs))
  structure(result, class = "loadstone_groups")
}

group_members <- function(input) {
  table <- input$table
  group <- input$values$group
  if (rlang::is_string(group) || !is.atomic(group) || length(group) != table$n) {
    fail_argument(group, "group", paste("a vector with a value for each of", input$height, "rows"))
  }
  if (anyNA(group)) {
    fail("value", "{.arg group} is missing in row {row_label(table, which.max(is.na(group)))}.")
  }
  members <- split(seq_len(table$n), group, drop = TRUE)
  if (length(members) < 2L) {
    fail("value", "{.arg group} must have at least 2 groups.")
  }
  names(members)[!nzchar(names(members))] <- "(blank)"
  members
}

group_solution <- function(rows, name, plan) {
  if (length(rows) <= plan$k) {
    fail(
      "value",
      "Group {quoted(name)} has {length(rows)} row{?s}, too few for {plan$k} component{?s}."
    )
  }
  withCallingHandlers(
    planned_solution(plan, keep_input_rows(plan$input, rows)),
    loadstone_error = function(error) {
      fail("value", "In group {quoted(name)}: {conditionMessage(error)}")
    }
  )
}

check_pool_size <- function(sizes, p) {
  values <- sum(sort(as.double(sizes), decreasing = TRUE)[1:2]) * p
  if (values > 2^28) {
    fail(
      "size",
      "The two largest groups have {format(values, big.mark = ',', scientific = FALSE)} values, and
       at most 268 million can be compared.",
      i = "Choose fewer variables or rows, or fit each group and use {.fn pca_compare}."
    )
  }
}

permutation_test <- function(pair, plan, times) {
  test <- checked(core_compare_groups(pair[[1L]], pair[[2L]], plan, times, draw_seed()), pair[[1L]])
  kept <- seq_len(plan$k)
  observed <- test$congruences
  p <- replace(test$p_values, times == 0, NA)
  labels <- data.frame(a = names(pair)[1L], b = names(pair)[2L])
  list(
    congruence = data.frame(
      labels,
      component = kept,
      matched = observed[kept],
      p_matched = p[kept],
      procrustes = observed[plan$k + kept],
      p_procrustes = p[plan$k + kept]
    ),
    overall = data.frame(
      labels,
      procrustes = observed[length(p)],
      p_value = p[length(p)],
      degenerate = as.integer(test$degenerate)
    )
  )
}

#' @rdname pca_compare_groups
#' @export
tidy.loadstone_groups <- function(x, ...) {
  check_no_dots(...)
  new_tibble(as.list(x$congruence))
}

#' @rdname pca_compare_groups
#' @export
as.data.frame.loadstone_groups <- function(x, row.names = NULL, optional = FALSE, ...) {
  x$congruence
}

#' @export
print.loadstone_groups <- function(x, digits = 3L, ...) {
  cat(
    "Congruence between groups, rotation: ",
    x$rotate,
    " (",
    count_of(x$times, "permutation"),
    ")\n\n",
    sep = ""
  )
  show <- function(table) {
    tests <- startsWith(names(table), "p_")
    print(table[!(tests & x$times == 0L)], digits = digits, row.names = FALSE, ...)
  }
  show(x$congruence)
  cat("\nAll components together:\n")
  show(x$overall[names(x$overall) != "degenerate"])
  cat("\nA congruence of 1 means the same pattern of loadings.\n")
  if (x$times > 0L) {
    cat("A small p-value means that the groups agree less than random halves of them do.\n")
  }
  invisible(x)
}
