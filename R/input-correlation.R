# Correlations that use only the order of each variable's values. The core replaces the values by
# scores of their ranks, and the blueprint keeps these `recodings` for new rows.

correlation_descriptions <- list(
  spearman = "From Spearman's rank correlations.",
  polychoric = "From polychoric correlations."
)

# NULL for Pearson's.
check_correlation <- function(correlation) {
  choices <- c("pearson", "spearman", "polychoric")
  correlation <- check_choice(correlation %||% choices, choices, "correlation")
  if (correlation != "pearson") correlation
}

# What a function that is given such a correlation `uses`; see as_input().
ranked_uses <- function(uses, given) {
  if (is.null(given$correlation)) {
    return(uses)
  }
  if (!isTRUE(given$center %||% TRUE) || !is_flag(given$scale. %||% TRUE) || !is.null(given$clip)) {
    fail(
      "argument",
      "{.code correlation = \"{given$correlation}\"} centres and scales the ranks itself.",
      i = "Leave out {.arg center}, {.arg scale.} and {.arg clip}."
    )
  }
  uses$rows <- uses$rows %||% "ranking the values"
  uses$scaled <- TRUE
  # Two levels are in order either way round.
  uses$is_category <- function(x) is.ordered(x) || (is.factor(x) && nlevels(x) <= 2L)
  uses
}

# The strategy that prepares the table, given that for its gaps.
correlation_strategy <- function(input, gaps) {
  pairwise <- input$missing == "pairwise"
  if (is.null(input$correlation)) {
    return(gaps)
  }
  if (input$correlation == "spearman") {
    return(list(name = "ranks", inner = if (pairwise) list(name = "spearman") else gaps))
  }
  if (input$missing %in% c("mean", "impute")) {
    fail(
      "argument",
      "{.code missing = \"{input$missing}\"} has no meaning for polychoric correlations:
       a filled value is in no category.",
      i = "{.code missing = \"pairwise\"} uses every answer."
    )
  }
  check_size(input$table$p)
  list(name = "normal_scores", inner = list(name = "polychoric", gaps = pairwise))
}

# Rebuilt rows, from the scores of their ranks back to the original units.
decoded <- function(rebuilt, fit) {
  recodings <- fit$blueprint$recodings
  if (is.null(recodings) || nrow(rebuilt) == 0L) {
    return(rebuilt)
  }
  inverses <- lapply(recodings, function(one) list(from = one$to, to = one$from))
  core_set_dimnames(checked(core_recode(as_table(rebuilt), inverses)), dimnames(rebuilt))
}

# Decoding is not linear, so these residuals can only be had by subtraction.
decoded_residuals <- function(fit, table, scores) {
  table_matrix(table) - rebuild_rows(fit, scores)[, table$present %||% TRUE, drop = FALSE]
}
