# For each component, the spread of new rows' scores over that of the fitted rows.
score_shrinkage <- function(fit) {
  n <- fit$n_effective %||% fit$n
  if (is.na(n)) {
    fail("value", "{.arg adjust} needs the number of rows.", i = "Give {.arg n} to {.fn pca_cov}.")
  }
  if (inherits(fit, "loadstone_sparse")) {
    fail("argument", "{.arg adjust} is for eigenvectors, and sparse loadings are none.")
  }
  checked(core_shrinkage(variance_shares(fit), fit$rotation, fit$column_sd, n - 1))
}
