csv <- function(..., check.names = TRUE) read.csv(text = c(...), check.names = check.names)

four <- matrix(
  c(1, 0.5, 0.2, 0.1, 0.5, 1, 0.6, 0.3, 0.2, 0.6, 1, 0.55, 0.1, 0.3, 0.55, 1),
  4,
  dimnames = list(LETTERS[1:4], LETTERS[1:4])
)

test_that("a triangle with no diagonal is recognised by its names or numbers", {
  expect_within(pca_cov(four)$sdev^2, c(2.167, 1.024, 0.531, 0.278), 5e-4)
  named <- list(
    c("V,A,B,C", "B,.5", "C,.2,.6", "D,.1,.3,.55"),
    c("V,A,B,C", "B,.5,0,0", "C,.2,.6,0", "D,.1,.3,.55"),
    c("V,A,B,C", "B,.5,-,", "C,.2,.6,-", "D,.1,.3,.55"),
    c("V,A,B,C,D", "B,.5,1", "C,.2,.6,1", "D,.1,.3,.55,1"),
    c("V,A,B,C,D", "B,.5", "C,.2,.6", "D,.1,.3,.55"),
    c("V,1. A,2. B,3. C", "2. B,.5", "3. C,.2,.6", "4. D,.1,.3,.55"),
    c("V,C,A,B", "B,,.5,", "C,,.2,.6", "D,.55,.1,.3"),
    c("V,B,C,D", "A,.5,.2,.1", "B,,.6,.3", "C,,,.55"),
    c("A,B,C,V", ".5,,,B", ".2,.6,,C", ".1,.3,.55,D")
  )
  numbered <- list(
    c("V,1,2,3", "2. B,.5", "3. C,.2,.6", "4. D,.1,.3,.55"),
    c("V,1,2,3", "2,.5", "3,.2,.6", "4,.1,.3,.55"),
    c("V,2,3,4", "1,.5,.2,.1", "2,,.6,.3", "3,,,.55")
  )
  for (check in c(TRUE, FALSE)) {
    for (lines in named) {
      expect_same_fit(pca_cov(csv(lines, check.names = check)), pca_cov(four))
    }
    for (lines in numbered) {
      expect_equal(pca_cov(csv(lines, check.names = check))$sdev, pca_cov(four)$sdev)
    }
  }
  expect_same_fit(pca_cov(replace(four, upper.tri(four, TRUE), NA)[-1, -4]), pca_cov(four))
})

test_that("a diagonal that could be several things is asked about", {
  bare <- csv("1,2,3", ".5", ".2,.6", ".1,.3,.55")
  expect_refusal(pca_cov(bare), 'diagonal = "correlations"', "value")
  expect_equal(pca_cov(bare, diagonal = "correlations")$sdev, pca_cov(four)$sdev)
  expect_equal(pca_cov(t(bare), diagonal = "correlations")$sdev, pca_cov(four)$sdev)

  table <- function(a, b, c) csv("V,A,B,C", paste0(c("A,", "B,.5,", "C,.2,.6,"), c(a, b, c)))
  tables <- list(table(0.85, 0.78, 0.9), table(0.85, "-", 1), table("(.85)", "(.78)", "[.9]"))
  for (given in tables) {
    expect_refusal(pca_cov(given), 'diagonal = "reliabilities"', "value")
    expect_same_fit(pca_cov(given, diagonal = "reliabilities"), pca_cov(four[1:3, 1:3]))
  }
  covariance <- `diag<-`(four[1:3, 1:3], c(0.85, 0.78, 0.9))
  expect_same_fit(pca_cov(table(0.85, 0.78, 0.9), diagonal = "variances"), pca_cov(covariance))
  expect_equal(pca_cov(table(0.85, 1.78, 0.9))$total_variance, 3.53)
  expect_equal(pca_cov(as.data.frame(four / 1.1))$total_variance, 4 / 1.1)
  expect_refusal(pca_cov(covariance, diagonal = "correlations"), "triangle", "value")
})
