# The row numbers of each fold.
assign_folds <- function(folds, n) {
  ids <- if (identical(folds, "loo")) {
    seq_len(n)
  } else if (length(folds) == 1L && is.numeric(folds)) {
    sample(rep_len(seq_len(min(check_count(folds, "folds", min = 2), n)), n))
  } else if (is.atomic(folds) && length(folds) == n && !anyNA(folds)) {
    folds
  } else {
    fail_argument(folds, "folds", paste("a count, \"loo\", or a fold id for each of", n, "rows"))
  }
  rows <- unname(split(seq_len(n), match(ids, unique(ids))))
  if (n - max(lengths(rows)) < 2L) {
    fail("argument", "{.arg folds} must leave at least 2 rows outside each fold.")
  }
  rows
}

cross_validate <- function(table, y, folds, scale, rank) {
  sizes <- lengths(folds)
  max_k <- min(rank, table$n - max(sizes) - 1L)
  unit <- max(abs(y))
  sums <- checked(core_cross_validate(table, as_table(y / unit), folds, scale, max_k), table)
  mse <- rowSums(sums) / table$n
  # The spread of the folds' mean squared errors, carried through the square root.
  deviations <- sums / rep(sizes, each = nrow(sums)) - mse
  se <- sqrt(drop(deviations^2 %*% sizes) / table$n / (length(folds) - 1L))
  data.frame(
    k = 0:max_k,
    rmsep = sqrt(mse) * unit,
    se = ifelse(mse > 0, se / (2 * sqrt(mse)), 0) * unit
  )
}

choose_k <- function(cv) {
  best <- which.min(cv$rmsep)
  # Once the fit is exact, errors differ only by rounding.
  cv$k[which.max(cv$rmsep <= cv$rmsep[best] + cv$se[best] + 1e-10 * cv$rmsep[1L])]
}
