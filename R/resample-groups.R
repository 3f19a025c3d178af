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
#' @inheritParams pca_boot
#' @param x Data as for [pca_fit()], with their rows at hand.
#' @param group A vector with the group of each row. With a formula it is looked up in
#'   `data` first. Rows whose group is missing are an error, unless `missing` or
#'   `na.action` lets them be left out.
#' @param ... The arguments of [pca_input] but for `center`, and `normalize` and the
#'   settings of the rotation as for [pca_rotate()].
#' @param rotate A string: any method of [pca_rotate()]. The groups are compared after
#'   Procrustes rotation in any case.
#' @param times A whole number of permutations; with 0 there are no p-values.
#' @return A list of class `"loadstone_groups"`:
#' * `congruence`: a data frame with a row for each pair of groups `a` and `b`
#'   and each `component` of `a`. `matched` is its congruence with the best
#'   one-to-one partner in `b`, and `procrustes` that after `b` is turned onto
#'   `a`. `p_matched` and `p_procrustes` are their p-values.
#' * `overall`: the mean Procrustes congruence of each pair, with its `p_value`
#'   and the number of `degenerate` permutations.
#' * `solutions`: each group's result of [pca_rotate()].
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
  solve_all <- function() Map(group_solution, members, names(members), MoreArgs = list(plan))
  solutions <- solve_all()
  # A variable that is constant in any group goes from them all.
  shared <- Reduce(intersect, lapply(solutions, function(s) fitted_positions(plan$input, s$pca)))
  if (length(shared) < plan$input$table$p) {
    plan$input <- keep_variables(plan$input, shared)
    plan$spec[names(plan$input$request)] <- plan$input$request
    solutions <- solve_all()
  }
  groups <- Map(standardized_group, members, solutions, MoreArgs = list(plan$input$table))
  # The rows are standardised already, as far as that does not depend on the split.
  plan$spec$scale <- isTRUE(plan$spec$scale)
  plan$spec$clip <- NULL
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
      "Group {.val {name}} has {length(rows)} row{?s}, too few for {plan$k} component{?s}."
    )
  }
  withCallingHandlers(
    planned_solution(plan, keep_input_rows(plan$input, rows)),
    loadstone_error = function(error) {
      fail("value", "In group {.val {name}}: {conditionMessage(error)}")
    }
  )
}

# A group's rows, centred and scaled as for its solution, and their weights.
standardized_group <- function(rows, solution, table) {
  table <- select_rows(table, rows)
  list(rows = table_matrix(table, fit_scaling(solution$pca)), weights = table$weights)
}

permutation_test <- function(pair, plan, times) {
  rows <- as_table(rbind(pair[[1L]]$rows, pair[[2L]]$rows))
  rows$weights <- c(pair[[1L]]$weights, pair[[2L]]$weights)
  draws <- checked(core_permute(rows, nrow(pair[[1L]]$rows), plan, times, draw_seed()))
  kept <- seq_len(plan$k)
  draws <- rbind(draws, colMeans(draws[plan$k + kept, , drop = FALSE]))
  observed <- draws[, 1L]
  # The observed split counts as one of the permutations.
  p <- if (times > 0) rowMeans(draws <= observed + 1e-12, na.rm = TRUE) else observed * NA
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
      degenerate = sum(is.na(draws[1L, ]))
    )
  )
}

#' @export
tidy.loadstone_groups <- function(x, ...) {
  check_no_dots(...)
  new_tibble(as.list(x$congruence))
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
  print(x$congruence, digits = digits, row.names = FALSE, ...)
  cat("\nAll components together:\n")
  print(x$overall, digits = digits, row.names = FALSE, ...)
  invisible(x)
}
