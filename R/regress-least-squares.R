# Regresses centred `y` on the first k columns of centred `scores`, by the QR of
# both. With T = QR, the slopes are R^-1 Q'y and their covariance is
# sigma^2 R^-1 R^-T; `root` is that R^-1.
least_squares <- function(pca, scores, y, intercept, k) {
  kept <- seq_len(k)
  table <- new_table(list(scores, y), c(length(y), ncol(scores) + 1L), NULL, "x")
  units <- c(pca$sdev[kept], max(abs(y)))
  r <- checked(core_triangular_factor(select_columns(table, c(kept, table$p)), units))
  inverse <- if (k > 0L) backsolve(r, diag(k), k) else matrix(0, 0L, 0L)
  effects <- r[, k + 1L]
  df <- pca$n - k - 1L
  structure(
    list(
      k = k,
      pca = pca,
      intercept = intercept,
      slopes = drop(inverse %*% effects[kept]) * (units[k + 1L] / units[kept]),
      root = inverse / units[kept],
      component_vif = rowSums(inverse^2) * colSums(r[, kept, drop = FALSE]^2),
      sigma = if (df > 0) abs(effects[k + 1L]) * units[k + 1L] / sqrt(df) else NaN,
      r.squared = sum(effects[kept]^2) / sum(effects^2),
      statistic = if (k > 0L && df > 0) {
        df * mean(effects[kept]^2) / effects[k + 1L]^2
      } else {
        NA_real_
      },
      df.residual = df,
      format_version = 1L
    ),
    class = "loadstone_regression"
  )
}

# The diagonal of the inverse correlation matrix is sum_j (v_ij sd_i / sdev_j)^2.
# It is infinite for a variable that takes part in an exact dependency.
inflation_factors <- function(pca, rank) {
  p <- nrow(pca$rotation)
  vif <- stats::setNames(rep(if (p >= pca$n) Inf else NA_real_, p), rownames(pca$rotation))
  if (ncol(pca$rotation) == p) {
    real <- seq_len(p) <= rank
    weighted <- pca$rotation * pca$column_sd
    vif[] <- colSums((t(weighted[, real, drop = FALSE]) / pca$sdev[real])^2)
    vif[rowSums(pca$rotation[, !real, drop = FALSE]^2) > 1e-14] <- Inf
  }
  vif
}
