test_that("the questionnaire gives psych's numbers, from rows and from their matrix", {
  items <- example_data("bfi", "psych")[1:25]
  found <- pca_adequacy(items, missing = "omit")
  expect_identical(c(round(found$kmo, 4), round(found$bartlett$statistic, 2)), c(0.8486, 18146.07))
  complete <- na.omit(items)
  expect_equal(found$msa, psych::KMO(complete)$MSAi)
  expect_equal(found$determinant, det(cor(complete)))
  expect_identical(found$bartlett$df, 300)
  expect_equal(pca_adequacy(cov(complete), n = 2436), found)
  expect_equal(pca_adequacy(~., items), found)
  expect_equal(pca_adequacy(pca_moments(complete)), found)
  expect_output(print(found), "0.85 \\(meritorious\\).*18146.07 on 300 df, p < 0.001")
  expect_identical(
    as.data.frame(found),
    data.frame(variable = names(items), msa = unname(found$msa))
  )
  unsized <- pca_adequacy(cor(complete))
  expect_equal(unlist(glance(unsized)[c("kmo", "p_value")]), c(kmo = found$kmo, p_value = NA))
  expect_output(print(unsized), "needs the sample size")
})

test_that("with gaps and weights, the sample size is the least that a pair shares", {
  x <- as.matrix(airquality[1:4])
  w <- rep(0:2, 51)
  seen <- !is.na(x)
  found <- pca_adequacy(x, missing = "pairwise", weights = w)
  expect_equal(found$n, min(crossprod(seen * w, seen)^2 / crossprod(seen * w)))
  pairwise <- pca_adequacy(x, missing = "pairwise")
  expect_equal(pairwise, pca_adequacy(cor(x, use = "pairwise"), n = 111))
  expect_identical(pca_adequacy(chunk_source(list(x)), missing = "omit")$n, 111)
  expect_identical(pca_adequacy(chunk_source(list(x)), missing = "mean")$bartlett$p_value, NA_real_)
})

test_that("Bartlett's test rejects no more true nulls than it says", {
  withr::local_seed(1)
  gaps <- function(x) replace(x, runif(length(x)) < 0.2, NA)
  rate <- function(test) mean(replicate(300, test(noise(120, 6))$bartlett$p_value < 0.05))
  expect_within(rate(pca_adequacy), 0.05, 0.03)
  expect_lte(rate(function(x) pca_adequacy(x, weights = rlnorm(120))), 0.08)
  expect_lte(rate(function(x) pca_adequacy(gaps(x), missing = "pairwise")), 0.08)
  expect_lte(rate(function(x) pca_adequacy(gaps(x), missing = "mean")), 0.08)
  expect_lte(rate(function(x) pca_adequacy(x > 0, correlation = "polychoric")), 0.08)
})

test_that("correlations with no inverse are refused, with the cause", {
  total <- cbind(USArrests[1:2], total = USArrests$Murder + USArrests$Assault, USArrests[3:4])
  expect_refusal(pca_adequacy(total), "\"total\" of `x` follows from", "value")
  expect_refusal(pca_adequacy(mtcars[1:8, 1:8]), "more rows than the 8", "value")
  expect_refusal(pca_adequacy(cor(total), n = 50), "\"total\" of `x` follows from", "value")
  expect_refusal(pca_adequacy(cor(mtcars), n = 11), "more rows than the 11", "value")
  expect_refusal(pca_adequacy(mtcars[1]), "at least 2", "value")
  expect_refusal(pca_adequacy(airquality, missing = "impute"), "under test", "argument")
  expect_refusal(pca_adequacy(mtcars, scale. = FALSE), "correlations", "argument")
})
