test_that("three routes give one answer on two correlated pairs", {
  withr::local_seed(1)
  r <- diag(0.5, 4)
  r[lower.tri(r)] <- c(
    0.795518877767,
    0.042826726959,
    0.033758087353,
    0.042047560571,
    0.028663307436,
    0.801474985387
  )
  x <- scale(rows_with(list(cov = r + t(r), center = rep(5, 4), n.obs = 1000)))
  for (fit in list(
    pca_fit(x, method = "svd"),
    pca_fit(x, method = "eigen"),
    pca_cov(cov.wt(x), sd = rep(1, 4))
  )) {
    result <- pca_compare(fit, prcomp(x))
    expect_equal(result$loadings$tucker_value, 1)
    expect_equal(tucker_congruence(predict(fit, x), prcomp(x)$x)$tucker_value, 1)
    expect_within(result$variance$a, c(0.4680609, 0.8992696, 0.9505615, 1), 5e-8)
  }
})

expect_school_figures <- function(data) {
  x <- as.matrix(data[c("faculty", "peer", "school")])
  raw <- pca_fit(x, center = FALSE)
  expect_within(raw$sdev^2 * 69, c(209.3295610, 2.7303093, 0.5833274), 5e-8)
  expect_within(raw$sdev^2 / raw$total_variance, c(0.984416916, 0.012839862, 0.002743222), 5e-10)
  expect_same_up_to_sign(
    raw$rotation,
    c(
      0.6174223,
      0.5243779,
      0.5863595,
      -0.6698093,
      0.7413256,
      0.0423298,
      -0.4124865,
      -0.4188844,
      0.8089442
    ),
    5e-8
  )
  centred <- pca_fit(x)
  expect_within(centred$sdev, c(1.7401965, 0.1989041, 0.0908621), 5e-8)
  expect_within(
    centred$sdev^2 / centred$total_variance,
    c(0.98445476, 0.01286135, 0.00268389),
    5e-9
  )
  expect_same_up_to_sign(
    centred$rotation,
    c(
      0.6173237,
      0.5241853,
      0.5866355,
      -0.67025631,
      0.74086406,
      0.04332342,
      -0.4119077,
      -0.4199407,
      0.8086915
    ),
    5e-8
  )
  scaled <- pca_fit(x, scale. = TRUE)
  expect_within(scaled$sdev, c(1.71813654, 0.20011873, 0.08921511), 5e-9)
  expect_same_up_to_sign(
    scaled$rotation,
    c(
      0.5761385,
      0.5754361,
      0.5804634,
      -0.67939712,
      0.73197527,
      -0.05130072,
      -0.4544052,
      -0.3648089,
      0.8126687
    ),
    5e-8
  )

  expect_within(diag(solve(cor(x))), c(37.58, 30.21, 83.16), 5e-3)
  expect_within(diag(solve(cor(scaled$x))), c(1, 1, 1), 1e-10)
  regress <- function(scores) summary(lm(data$achievement ~ scores))
  expect_within(regress(scaled$x)$r.squared, 0.206, 5e-4)
  testthat::expect_identical(unname(coef(regress(scaled$x))[-1, 4] < 0.05), c(TRUE, FALSE, FALSE))
  first <- regress(centred$x[, 1])
  expect_within(first$r.squared, 0.183, 5e-4)
  expect_within(first$fstatistic, c(15.25, 1, 68), 5e-3)
  expect_within(coef(first)[2, 4], 0.0002, 5e-5)
  first <- regress(scaled$x[, 1])
  expect_within(first$r.squared, 0.184231, 5e-7)
  expect_within(first$fstatistic[1], 15.357, 5e-4)
  expect_within(coef(first)[2, 1:2], c(0.5677485, 0.1448782), 5e-8)
}

test_that("the school figures follow from the published moments", {
  withr::local_seed(2)
  expect_school_figures(as.data.frame(rows_with(schools())))
  fit <- pca_cov(schools()$cov[-1, -1], scale. = TRUE)
  expect_within(fit$sdev, c(1.71813654, 0.20011873, 0.08921511), 5e-9)
})

test_that("the school figures and scores follow from the rows", {
  folder <- Sys.getenv("LOADSTONE_DATA")
  skip_if(!nzchar(folder), "LOADSTONE_DATA does not name a folder with the school data")
  data <- read.csv(file.path(folder, "equal-education-opportunity.csv"), fileEncoding = "UTF-8-BOM")
  expect_school_figures(data)
  scores <- predict(pca_fit(data[-1], center = FALSE), scale(data[-1], scale = FALSE)[1:2, ])
  expect_same_up_to_sign(
    scores,
    rbind(c(0.41777127, -0.37690208, -0.11724716), c(0.98071768, -0.15636966, -0.08255266)),
    5e-9
  )
})
