# What pca_boot() and pca_compare_groups() share: the rows to draw from, and the
# description of the analysis that the core repeats.
resampling_plan <- function(x, k, rotate, ..., center = TRUE, scale. = FALSE, missing = "fail") {
  check_no_dots(...)
  missing <- check_missing(missing)
  table <- usable_rows(check_extent(as_table(x)), missing)
  check_size(if (missing == "pairwise") table$p else min(table$n, table$p))
  check_count(k, "k", max = min(table$n - 1, table$p), limit = "the highest rank of `x`")
  if (missing == "impute") {
    check_imputation_rank(k, table, "k")
  }
  list(
    table = table,
    k = k,
    request = scaling_request(center, scale., table),
    missing = missing,
    rotate = check_choice(rotate, own_rotations, "rotate")
  )
}

# The solution for some of a plan's rows.
planned_solution <- function(plan, table) {
  table$dropped <- NULL
  fit <- pca_fit(
    mark_table(table),
    retx = FALSE,
    center = plan$request$center,
    scale. = plan$request$scale,
    rank. = plan$k,
    missing = plan$missing
  )
  pca_rotate(fit, plan$k, if (plan$rotate == "procrustes") "none" else plan$rotate)
}

check_times <- function(times, size, min) {
  check_count(
    times,
    "times",
    min = min,
    max = 2^29 %/% size,
    limit = "the replicates may take 4 GB"
  )
}

warn_degenerate <- function(count, times) {
  if (count > 0L) {
    cli::cli_warn(
      c(
        "Left out {count} of {times} replicates as degenerate.",
        i = "They had a constant column or fewer than {.arg k} components, or did not converge."
      ),
      class = "loadstone_warning_degenerate"
    )
  }
  as.integer(count)
}
