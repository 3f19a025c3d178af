test_that("classed columns are plain numbers before a formula sees them", {
  skip_if_not_installed("haven")
  skip_if_not_installed("bit64")
  plain <- data.frame(q1 = c(1, 2, NA, 5, 3, 4), q2 = c(2, 1, 4, 4, 5, 1))
  plain$v <- c(1, 7, 3, 9, 2, 5) * 1e8
  odd <- plain
  odd$q1 <- haven::labelled_spss(replace(plain$q1, 3, 99), c(no = 99), 99, label = "First")
  odd$v <- bit64::as.integer64(plain$v)
  formula <- ~ I(6 - q1) + q2 + I(v * 1e-9)
  fit <- pca_fit(formula, odd)
  expect_same_fit(fit, pca_fit(formula, plain))
  expect_equal(predict(fit, odd[-3, ]), fit$x)
  expect_same_fit(with(odd, pca_fit(~ I(6 - q1) + q2 + I(v * 1e-9))), fit)
  expect_same_fit(pca_fit(~ q2 + v, odd, subset = q1 > 1), pca_fit(plain[c(2, 4:6), -1]))
  expect_same_fit(pca_fit(~ q2 + v, odd, weights = q1), pca_fit(~ q2 + v, plain, weights = q1))
  for (formula in list(q1 ~ q2 + v, v ~ q2, I(6 - q1) ~ q2, I(v * 1e-9) ~ q2)) {
    left <- function(data) augment(pca_regress(formula, data, 1), newdata = data)$.resid
    expect_length(left(odd), 6)
    expect_equal(left(odd), left(plain))
  }
  expect_identical(pca_fit(odd, missing = "omit")$labels, c(q1 = "First", q2 = NA, v = NA))
})

test_that("contrasts are those of lm()", {
  coded <- ordered <- iris
  contrasts(coded$Species) <- contr.sum(3)
  ordered$Species <- ordered(iris$Species)
  cases <- list(
    list(Sepal.Length ~ ., coded),
    list(Sepal.Length ~ ., ordered),
    list(Sepal.Length ~ C(Species, sum) + Petal.Width, iris)
  )
  new <- transform(iris[c(101, 102), ], Species = as.character(Species))
  for (case in cases) {
    peer <- lm(case[[1]], case[[2]], subset = -3)
    fit <- pca_regress(case[[1]], case[[2]], peer$rank - 1, subset = -3)
    expect_equal(coef(fit), coef(peer))
    expect_equal(expect_silent(predict(fit, new)), fitted(peer)[c("101", "102")])
  }
})

test_that("a matrix of new spectra stands for the formula's one variable", {
  spectra <- as.matrix(mtcars[-1])
  fit <- pca_regress(y ~ NIR, data.frame(y = mtcars$mpg, NIR = I(spectra)), 3)
  forms <- list(spectra, spectra[, 10:1], unname(spectra), data.frame(NIR = I(spectra[, 10:1])))
  for (form in c(forms, list(list(NIR = spectra)))) {
    expect_equal(unname(predict(fit, form)), unname(fitted(fit)))
  }
  expect_refusal(predict(fit, spectra[, -2]), '"disp"', "names")
})

test_that("what keeps a formula from its data is named", {
  data <- transform(setNames(USArrests, tolower(names(USArrests))), note = NA)
  for (formula in list(~., ~ log(rape) + note)) {
    expect_refusal(pca_fit(formula, data), 'no value at all in "note"', "value")
  }
  expect_refusal(pca_regress(note ~ rape, data, 1), "no value at all", "value")
  expect_refusal(pca_fit(data, missing = "omit"), '"note"', "value")
  for (formula in list(~ Murder + rape, ~ log(Murder) + rape)) {
    expect_refusal(pca_fit(formula, data), '"Murder".*mean "murder"', "names")
  }
  joined <- read.csv(text = "a;b;c\n1;2;3\n4;5;7\n2;2;1")
  expect_refusal(pca_fit(~ a + b, joined), '";".*separator', "names")
  expect_refusal(pca_fit(joined), '";".*separator', "type")
  expect_refusal(pca_fit(~ rape + time, data), '"time"', "names")
})

test_that("variables may lie loose, or in a list, and an na.action may be the user's own", {
  a <- USArrests$Murder
  b <- USArrests$Rape
  expected <- prcomp(~ a + b)$sdev
  expect_equal(pca_fit(~ a + b)$sdev, expected)
  expect_equal(pca_fit(~., list(a = a, b = b))$sdev, expected)
  expect_equal(pca_fit(~ a + b, data.frame(a))$sdev, expected)
  own <- function(frame) frame[!is.na(frame$Ozone), ]
  fit <- pca_fit(~ Ozone + Wind, airquality, na.action = own)
  expect_equal(fit$sdev, prcomp(~ Ozone + Wind, airquality)$sdev)
  expect_identical(is.na(augment(fit, airquality)$.fittedPC1), is.na(airquality$Ozone))
})
