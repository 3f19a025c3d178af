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
#' @param x Data as for [pca_fit()].
#' @param group A vector with the group of each row. Rows whose group is missing
#'   are an error, unless `missing` is given.
#' @param ... `scale.` and `missing`, as for [pca_fit()].
#' @param rotate A string: `"none"`, `"varimax"`, `"quartimax"` or `"promax"`.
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
pca_compare_groups <- function(x, group, k, ..., rotate = "none", times = 999) {
  check_choice(rotate, setdiff(own_rotations, "procrustes"), "rotate")
  plan <- resampling_plan(x, if (!missing(k)) k, rotate, ...)
  if (!isTRUE(plan$request$center)) {
    fail("argument", "Groups are always centred: leave out {.arg center}.")
  }
  check_times(times, 2 * k, min = 0)
  members <- group_members(group, plan)
  groups <- Map(function(rows, name) prepare_group(plan, rows, name), members, names(members))
  if (is.numeric(plan$request$scale)) {
    plan$request$scale <- FALSE
  }
  pairs <- utils::combn(names(groups), 2L, simplify = FALSE)
  tests <- lapply(pairs, function(pair) permutation_test(groups[pair], plan, times))
  stack <- function(part) do.call(rbind, lapply(tests, `[[`, part))
  result <- list(
    congruence = stack("congruence"),
    overall = stack("overall"),
    solutions = lapply(groups, `[[`, "solution"),
    rotate = rotate,
    times = as.integer(times)
  )
  warn_degenerate(sum(result$overall$degenerate), times * length(pairs))
  structure(result, class = "loadstone_groups")
}

group_members <- function(group, plan) {
  table <- plan$table
  n <- table$n + length(table$dropped)
  if (!is.atomic(group) || length(group) != n) {
    fail_argument(group, "group", paste("a vector with a value for each of", n, "rows"))
  }
  if (anyNA(group) && plan$missing == "fail") {
    fail(
      "value",
      "{.arg group} is missing in row {label(which.max(is.na(group)), table$row_names)}."
    )
  }
  if (inherits(group, "haven_labelled")) {
    group <- as.vector(unclass(plain_numbers(group, "group")))
  }
  members <- split(seq_len(table$n), kept_values(group, table), drop = TRUE)
  if (length(members) < 2L) {
    fail("value", "{.arg group} must have at least 2 groups.")
  }
  names(members)[!nzchar(names(members))] <- "(blank)"
  members
}

# A group's solution, and its rows centred and scaled as for that.
prepare_group <- function(plan, rows, name) {
  if (length(rows) <= plan$k) {
    fail(
      "value",
      "Group {.val {name}} has {length(rows)} row{?s}, too few for {plan$k} component{?s}."
    )
  }
  table <- select_rows(plan$table, rows)
  solution <- withCallingHandlers(
    planned_solution(plan, table),
    loadstone_error = function(error) {
      fail("value", "In group {.val {name}}: {conditionMessage(error)}")
    }
  )
  list(solution = solution, rows = table_matrix(table, fit_scaling(solution$pca)))
}

permutation_test <- function(pair, plan, times) {
  rows <- as_table(rbind(pair[[1L]]$rows, pair[[2L]]$rows))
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
