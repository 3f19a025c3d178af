test_that("a fit holds the helpers and constants of its formula, but no data", {
  make <- function() {
    big <- as.data.frame(noise(20000, 3))
    loose <- rnorm(20000)
    power <- 2
    raise <- function(v) v^power
    list(
      pca_fit(~ raise(V1) + V2 + loose, big, retx = FALSE),
      do.call(pca_fit, list(~., data = big, retx = FALSE))
    )
  }
  fits <- make()
  expect_setequal(ls(environment(fits[[1]]$blueprint$terms)), c("power", "raise"))
  expect_lt(object.size(fits), 40000)
  row <- data.frame(V1 = 3, V2 = 1, loose = 0)
  expect_equal(
    c(predict(fits[[1]], row)),
    c((c(9, 1, 0) - fits[[1]]$center) %*% fits[[1]]$rotation)
  )
})
