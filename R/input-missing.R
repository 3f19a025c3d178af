check_missing <- function(missing) {
  check_choice(missing, c("fail", "omit", "pairwise", "impute"), "missing")
}

# Leaves out the rows that a treatment cannot use, and notes them in `dropped`.
usable_rows <- function(table, missing, min_rows = 2L) {
  if (missing == "fail") {
    return(table)
  }
  counts <- tabulate(checked(core_holes(table), table)[, 1L], table$n)
  unusable <- if (missing == "omit") counts > 0L else counts == table$p
  if (any(unusable)) {
    if (sum(!unusable) < min_rows) {
      fail(
        "value",
        "{.arg {table$arg}} has fewer than 2 usable rows under {.code missing = \"{missing}\"}."
      )
    }
    dropped <- which(unusable)
    names(dropped) <- table$row_names[dropped]
    table <- select_rows(table, which(!unusable))
    table$dropped <- structure(dropped, class = if (missing == "omit") "omit" else "exclude")
  }
  table
}

kept_values <- function(values, table) {
  if (is.null(table$dropped)) values else values[-table$dropped]
}

fit_incomplete <- function(table, settings, weights, missing) {
  table <- usable_rows(table, missing)
  treat <- switch(missing, omit = fit_complete, pairwise = fit_pairwise, impute = fit_imputed)
  fit <- treat(table, settings, kept_values(weights, table))
  if (is.null(table$dropped)) fit else note_dropped_rows(fit, table$dropped)
}

fit_pairwise <- function(table, settings, weights) {
  if (nrow(checked(core_holes(table), table)) == 0L) {
    fit <- fit_complete(
      table,
      utils::modifyList(settings, list(rank = NULL, tol = -1, retx = FALSE)),
      weights
    )
    floor <- 0
  } else {
    check_size(table$p)
    if (settings$method == "svd") {
      fail("argument", "Pairwise covariances leave no data for an SVD.")
    }
    pairs <- checked(core_pairwise(table, settings$request, normalize_weights(weights)), table)
    eigen <- checked(core_covariance(pairs$cov, table$p))
    fit <- new_fit(
      covariance_core(pairs$cov, eigen, pairs$center, pairs$scale),
      table,
      settings$request
    )
    floor <- note_indefinite(eigen$values)
  }
  # With the least eigenvalue as the noise, the model is the covariance itself.
  variances <- fit$sdev^2
  noise <- max(min(variances), floor, 1e-10 * variances[1L])
  fit$imputation <- list(
    vectors = fit$rotation,
    noise_share = ifelse(variances > noise, noise / variances, 1)
  )
  above <- sum(settings$tol < 0 | fit$sdev > settings$tol * fit$sdev[1L])
  fit <- keep_components(fit, check_rank(settings$rank, above))
  if (settings$retx) add_scores(fit, complete_rows(fit, table)) else fit
}

# Returns the size of the most negative eigenvalue: a measure of the matrix's error.
note_indefinite <- function(values) {
  negative <- values < -1e-12 * values[1L]
  if (any(negative)) {
    cli::cli_inform(
      c(
        "Set {sum(negative)} negative eigenvalue{?s} (down to {signif(min(values), 2)}) to 0.",
        i = "Pairwise covariances need not be consistent; {.code missing = \"impute\"} always is."
      ),
      class = "loadstone_message_indefinite"
    )
  }
  max(-values, 0)
}

check_imputation_rank <- function(rank, table, arg = "rank.") {
  check_count(
    rank,
    arg,
    max = min(table$n - 1, table$p) - 1,
    limit = "imputing needs fewer components than the data have"
  )
}

fit_imputed <- function(table, settings, weights) {
  rank <- check_imputation_rank(settings$rank, table)
  cells <- checked(core_holes(table), table)
  imputation <- checked(
    core_impute(table, settings$request, rank, normalize_weights(weights)),
    table
  )
  table$fill <- imputation$fill
  fit <- fit_complete(table, settings, weights)
  rows <- kept_values(seq_len(table$n + length(table$dropped)), table)
  imputation$cells <- data.frame(
    row = rows[cells[, 1L]],
    column = as.integer(cells[, 2L]),
    value = table$fill
  )
  imputation$fill <- NULL
  fit$imputation <- imputation
  fit
}

complete_rows <- function(fit, table) {
  table$fill <- checked(core_complete_rows(table, fit_scaling(fit), fit$imputation), table)
  table
}
