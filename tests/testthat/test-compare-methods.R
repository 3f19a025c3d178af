test_that("comparisons and congruences are tables", {
  fit <- pca_fit(USArrests, scale. = TRUE)
  result <- pca_compare(fit, pca_fit(USArrests), k = 2)
  partners <- pca_fit(USArrests)$rotation[, result$loadings$perm]
  expect_equal(as.data.frame(result)$loadings, unname(abs(colSums(fit$rotation[, 1:2] * partners))))
  expect_equal(tidy(result)$cumulative_a, cumsum(fit$sdev[1:2]^2) / 4)
  pairs <- tucker_congruence(fit$rotation[, 1:2], -fit$rotation[, 2:1])
  expected <- data.frame(a = c("PC1", "PC2"), b = c("PC1", "PC2"), congruence = -1)
  expect_equal(as.data.frame(pairs), expected)
  expect_equal(as.data.frame(tidy(pairs)), expected)
})
