test_that("a matrix without its means, deviations or size stands for rows as far as it can", {
  expected <- pca_cov(Harman74.cor$cov, rank. = 3)
  fit <- pca_top(list(cov = Harman74.cor$cov), 3)
  expect_equal(fit$rotation, expected$rotation)
  expect_equal(fit[c("center", "scale", "n")], expected[c("center", "scale", "n")])
  expect_refusal(pca_fit(list(cov = cov(mtcars)), center = FALSE), "center", "value")
})

test_that("formulas, regression and selection take summaries and sources", {
  open <- function() chunk_source(split(cbind(airquality, site = "a"), airquality$Month))
  expect_same_fit(pca_fit(~ . - site, open()), pca_fit(~., airquality))
  expect_equal(
    vcov(pca_regress(Ozone ~ Wind + Temp, open(), k = 1)),
    vcov(pca_regress(Ozone ~ Wind + Temp, airquality, k = 1))
  )
  select <- function(x) withr::with_seed(1, pca_select(x, scale. = TRUE))
  expect_equal(select(pca_moments(mtcars)), select(mtcars))
  expect_refusal(pca_fit(~ log(Wind), open()), "only add", "argument")
  expect_refusal(pca_fit(open(), missing = "impute"), "omit", "argument")
})
