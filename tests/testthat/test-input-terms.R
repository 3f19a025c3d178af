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
