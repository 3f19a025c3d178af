rotated <- pca_rotate(pca_fit(mtcars[1:6], scale. = TRUE), 2)
loadings <- unname(round(rotated$loadings, 3))
primes <- c(2, 3, 5, 7, 11, 13)

expect_matches <- function(a, b) {
  for (result in list(pca_compare(a, b)$loadings, pca_compare(b, a)$loadings)) {
    expect_equal(abs(result$tucker_vector), c(1, 1), tolerance = 1e-5)
  }
}

test_that("item numbers are not a component", {
  table <- data.frame(item = primes, loadings)
  expect_matches(rotated, table)
  expect_matches(rotated, as.matrix(table))
  expect_matches(rotated, data.frame(item = primes, loadings * 100))
  expect_equal(tucker_congruence(table, loadings)$tucker_vector, c(1, 1))
  expect_equal(pca_rotate(rotated$pca, target = table)$phi, diag(2), ignore_attr = TRUE)
})

test_that("item numbers put sorted rows back, or say that they cannot", {
  order <- c(4, 1, 6, 2, 5, 3)
  table <- data.frame(item = primes[order], loadings[order, ])
  expect_matches(`rownames<-`(loadings, paste0("q", primes)), table)
  expect_matches(data.frame(item = primes, loadings), table)
  expect_matches(rotated, data.frame(item = order, loadings[order, ]))
  expect_refusal(pca_compare(rotated, table), "items numbered 7, 2", "names")
})

test_that("a published table is read back without its communalities", {
  expect_matches(rotated, as.data.frame(rotated))
  expect_refusal(tucker_congruence(iris, iris), "Species", "type")
  expect_equal(tucker_congruence(as.data.frame(rotated), rotated$loadings)$tucker_vector, c(1, 1))
})
