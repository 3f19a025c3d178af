test_that("iris has the published eigenvalues, and FactoMineR's scores under weights", {
  fit <- pca_mixed(iris)
  expect_within(fit$sdev[1:3]^2, c(3.8702, 1.3422, 0.5917), 5e-5)
  expect_equal(c(length(fit$sdev), ncol(fit$rotation), fit$total_variance), c(6, 6, 6))
  expect_equal(pca_select(fit)$k[c("kaiser", "parallel")], c(kaiser = 2L, parallel = NA))
  expect_equal(attr(pca_outliers(fit), "k"), 2)
  skip_if_not_installed("FactoMineR")
  peer <- FactoMineR::FAMD(iris, ncp = 4, graph = FALSE)
  expect_same_up_to_sign(fit$x[, 1:4] * sqrt(150 / 149), peer$ind$coord, 1e-10)
  weights <- rep_len(1:4, 150)
  peer <- FactoMineR::FAMD(iris, ncp = 4, row.w = weights, graph = FALSE)
  expect_within(pca_mixed(iris, weights = weights)$sdev[1:4]^2, peer$eig[, 1], 1e-10)
})

test_that("factors alone give correspondence analysis, and numbers alone a scaled fit", {
  farms <- data.frame(lapply(mtcars[c("cyl", "gear", "am", "carb")], as.character))
  z <- do.call(cbind, lapply(farms, function(x) outer(x, sort(unique(x)), "==")))
  shares <- z / sum(z)
  expected <- outer(rowSums(shares), colSums(shares))
  inertias <- svd((shares - expected) / sqrt(expected))$d^2
  expect_equal(pca_mixed(farms)$sdev^2 / 4, inertias[1:10])
  expect_same_fit(pca_mixed(as.matrix(farms)), pca_mixed(farms))
  expect_same_fit(pca_mixed(USArrests), pca_fit(USArrests, scale. = TRUE))
})

test_that("new rows are matched by the names of columns and of levels", {
  fit <- pca_mixed(iris)
  new <- iris[c(101, 51), 5:1]
  new$Species <- factor(new$Species, c("virginica", "versicolor"))
  expect_equal(predict(fit, new), fit$x[c(101, 51), ], ignore_attr = TRUE)
  expect_equal(drain(predict(fit, chunk_source(list(new)))), predict(fit, new))
  expect_equal(unname(fitted(fit)[, "Species=setosa"]), rep(1:0, c(50, 100)))
  expect_equal(fitted(fit, 2) + residuals(fit, iris, 2), fitted(fit))
  expect_equal(residuals(fit, k = 2), residuals(fit, iris, 2))
  new$Species[] <- NA
  expect_equal(predict(fit, new[-1], absent = "mean"), predict(fit, new, missing = "mean"))

  computed <- pca_mixed(~ log(mpg) + wt + factor(cyl), mtcars, subset = gear > 3)
  cars <- with(mtcars[mtcars$gear > 3, ], data.frame(log(mpg), wt, factor(cyl)))
  expect_equal(computed$sdev, pca_mixed(cars)$sdev)
  expect_equal(predict(computed, mtcars[1:2, ]), computed$x[1:2, ])
  expect_equal(pca_mixed(iris, variables = 5:3)$sdev, pca_mixed(iris[3:5])$sdev)
})

test_that("gaps, weights of zero and unused levels leave no trace", {
  expect_same_fit(pca_mixed(iris, weights = rep(1:0, c(100, 50))), pca_mixed(iris[1:100, ]))
  expect_equal(nrow(pca_mixed(iris[1:100, ])$rotation), 6)
  gappy <- iris
  gappy[3, 5] <- gappy[7, 1] <- NA
  expect_same_fit(pca_mixed(gappy, missing = "omit"), pca_mixed(iris[-c(3, 7), ]))
  error <- function(missing) {
    norm(pca_mixed(gappy, missing = missing, rank. = 3)$x - pca_mixed(iris, rank. = 3)$x)
  }
  expect_lt(error("impute"), error("mean") / 2)
  expect_refusal(pca_mixed(gappy, missing = "pairwise"), "no meaning for levels", "argument")
})

test_that("indicators that would take 16 GB as a dense matrix are fitted", {
  withr::local_seed(1)
  group <- sample(rep_len(1:20000, 1e5))
  fit <- pca_mixed(data.frame(factor(group), x = group, y = -group), rank. = 1)
  expect_equal(c(fit$sdev[1]^2, fit$total_variance), c(3, 20001))
})

test_that("bad input is named", {
  expect_refusal(pca_mixed(cbind(iris, id = paste0("s", 1:150))), '"id".*ids', "value")
  expect_refusal(pca_mixed(cbind(iris, site = "a")), '"site=a".*constant', "value")
  expect_equal(pca_mixed(cbind(iris, site = "a"), constant = "drop")$sdev, pca_mixed(iris)$sdev)
  expect_refusal(predict(pca_mixed(iris[1:100, ]), iris), '"Species".*"virginica"', "value")
  expect_refusal(pca_mixed(~ Species * Sepal.Width, iris), "interaction", "argument")
  expect_refusal(pca_mixed(iris, scale. = FALSE), "always centred and scaled", "argument")
  expect_refusal(pca_mixed(cbind(iris, day = Sys.Date())), '"day" <Date>', "type")
  expect_refusal(pca_fit(iris), '"Species".*pca_mixed', "type")
})
