# What pca_boot() and pca_compare_groups() share: the rows to draw from, and the
# analysis that the core repeats. `...` holds the input's arguments and the rotation's.
resampling_plan <- function(x, k, rotate, ..., .uses) {
  rotation <- NULL
  # The input's arguments must stay unevaluated, since a formula's data may hold them.
  split <- function(
    ...,
    normalize = TRUE, oblique, gam, kappa, delta, eps, maxit, Tmat, randomStarts
  ) {
    named <- intersect(c(names(match.call()), ""), names(formals())[-(1:2)])
    rotation <<- do.call(rotation_spec, c(list(rotate, normalize, arg = "rotate"), mget(named)))
    weighty_input(as_input(x, ..., .uses = .uses))
  }
  input <- split(...)
  most <- shorter_side(input, centred = TRUE)
  k <- check_count(k %||% most, "k", max = most, limit = "the highest rank of the data")
  check_size(k)
  solver <- list(name = "faster", precision = 1e-6, patience = 0)
  spec <- estimation_spec(input, solver, k, rank_arg = "k")
  list(input = input, k = k, rotation = rotation, spec = spec)
}

# The solution for the rows of an input.
planned_solution <- function(plan, input) {
  spec <- plan$spec
  spec$solver <- plan_solver(input$table, plan$k, 1e-8)
  input$na.action <- input$blueprint$rows <- NULL
  rotate_fit(check_variance_range(fit_input(input, spec, retx = FALSE)), plan$k, plan$rotation)
}

# The plan for the variables that a fit kept. If constant ones are dropped, one that is
# constant in a replicate only counts as zero there.
plan_for_variables <- function(plan, fit) {
  plan$input <- fitted_variables(plan$input, fit)
  plan$spec[names(plan$input$request)] <- plan$input$request
  if (plan$spec$constant == "drop") {
    plan$spec$constant <- "zero"
  }
  plan
}

# A replicate's own error dwarfs that of an imputation that stops early.
for_replicates <- function(spec) {
  loosen <- function(strategy) {
    if (!is.null(strategy$inner)) strategy$inner <- loosen(strategy$inner)
    c(strategy, tolerance = 1e-4)
  }
  spec$preparation <- loosen(spec$preparation)
  spec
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
