test_that("the decathlon gives FactoMineR's numbers and lm()'s tests", {
  decathlon <- example_data("decathlon", "FactoMineR")
  fit <- pca_fit(decathlon[1:10], scale. = TRUE)
  decathlon$Rank[3:5] <- NA
  found <- pca_associate(fit, decathlon[41:1, 11:13], k = 2)
  expect_named(found, c("variable", "PC", "r2", "correlation", "p_value", "p_adjusted"))
  expect_identical(round(abs(found$correlation[3]), 3), 0.956)
  expect_identical(found$correlation[5:6], c(NA_real_, NA_real_))
  for (i in 1:6) {
    model <- lm(fit$x[, found$PC[i]] ~ decathlon[[found$variable[i]]])
    expect_equal(found$r2[i], summary(model)$r.squared)
    expect_equal(log(found$p_value[i]), log(anova(model)[1, "Pr(>F)"]))
  }
  expect_equal(found$p_adjusted, p.adjust(found$p_value, "BH"))
})

test_that("each kind of column is read as what it is", {
  skip_if_not_installed("haven")
  fit <- pca_fit(mtcars[c("disp", "hp", "wt")], scale. = TRUE)
  data <- data.frame(
    factor = factor(mtcars$cyl, 1:9),
    text = as.character(mtcars$cyl),
    labelled = haven::labelled(mtcars$cyl, c(four = 4, six = 6, eight = 8)),
    number = mtcars$cyl + 1e12,
    date = as.Date("2020-01-01") + mtcars$cyl,
    partly = haven::labelled(mtcars$cyl, c(four = 4)),
    constant = 0.1,
    id = rownames(mtcars),
    hp = mtcars$hp
  )
  found <- pca_associate(fit, data, 1)
  r2 <- function(x) summary(lm(fit$x[, 1] ~ x))$r.squared
  expect_equal(found$r2, c(rep(c(r2(data$text), r2(mtcars$cyl), NA), c(3, 3, 2)), r2(mtcars$hp)))
  expect_identical(is.na(found$p_value), rep(c(FALSE, TRUE), c(6, 3)))
  expect_refusal(pca_associate(fit, data[1:5, ]), "5 rows", "value")
  expect_refusal(
    pca_associate(fit, data.frame(a = c(1, Inf))[rep(1:2, 16), , drop = FALSE]$a),
    "row 2",
    "value"
  )
})

test_that("weights count as in lm(), and a rotation's own scores are used", {
  weights <- rep(0:3, 8)
  rotated <- pca_rotate(pca_fit(mtcars[3:7], scale. = TRUE, weights = weights), 2)
  data <- data.frame(mpg = mtcars$mpg, gear = factor(mtcars$gear))
  r2 <- function(x) summary(lm(rotated$x[, 2] ~ x, weights = weights))$r.squared
  expect_equal(pca_associate(rotated, data)$r2[c(2, 4)], unname(sapply(data, r2)))
})

test_that("true nulls are rejected at the stated rate, with weights and gaps", {
  withr::local_seed(1)
  stratum <- rep(c("few", "many"), c(30, 170))
  gaps <- function(x) replace(x, runif(length(x)) < 0.5 * (stratum == "many") & col(x) > 1, NA)
  fits <- list(
    plain = function(x) pca_fit(x),
    lognormal = function(x) pca_fit(x, weights = rlnorm(200)),
    strata = function(x) pca_fit(x, weights = ifelse(stratum == "few", 10, 1)),
    gaps = function(x) pca_fit(gaps(x), missing = "mean")
  )
  for (name in names(fits)) {
    rejected <- replicate(100, {
      data <- list2DF(list(stratum = stratum, level = gl(5, 1, 200), number = rnorm(200)))
      matrix(pca_associate(fits[[name]](noise(200, 8)), data)$p_value < 0.05, 8)
    })
    rates <- apply(rejected, 2, mean)
    expect_true(all(rates > 0.015 & rates < 0.08), label = paste(name, toString(rates)))
  }
})
