test_that("a covariance matrix is refused as rows, unless it is marked as such", {
  expect_refusal(pca_fit(cor(mtcars)), "pca_cov.*I\\(x\\)", "value")
  expect_refusal(pca_top(as.data.frame(cov(USArrests)), 2), "pca_cov", "value")
  expect_refusal(pca_boot(~., as.data.frame(cor(mtcars)), 2), "I\\(data\\)", "value")
  expect_equal(pca_fit(I(cor(mtcars)))$sdev, prcomp(cor(mtcars))$sdev)
  expect_equal(pca_select(cor(mtcars))$table$eigenvalue, eigen(cor(mtcars))$values)
  expect_silent(pca_fit(as.matrix(dist(USArrests))))
  expect_silent(pca_fit(USArrests[1:4, ]))
  expect_silent(pca_fit(USArrests[1:4, ] / 100 + 1e9))
})

test_that("one triangle of a correlation matrix is no rows either", {
  r <- cor(mtcars)
  for (blank in c(0, NA)) {
    half <- replace(r, upper.tri(r), blank)
    expect_refusal(pca_fit(half), "pca_cov", "value")
    expect_equal(pca_select(t(half))$table$eigenvalue, eigen(r)$values)
  }
})

test_that("a last row of totals is refused, with a way on", {
  counts <- as.matrix(VADeaths)
  totals <- list(
    rbind(counts, Total = colSums(counts)),
    rbind(counts, Total = round(colSums(counts))),
    as.data.frame(unname(rbind(counts, colSums(counts)))),
    addmargins(as.table(counts), 1)
  )
  for (x in totals) {
    expect_refusal(pca_fit(x), "last row.* 6.*sum.*I\\(x\\)", "value")
    expect_refusal(pca_top(t(x), 2, observations = "columns"), "sum", "value")
    expect_equal(pca_fit(I(x))$sdev, prcomp(x)$sdev)
  }
  expect_refusal(pca_regress(V1 ~ log(V2) + V3 + V4, totals[[3]], 1), "sum", "value")
  expect_refusal(pca_regress(V1 ~ ., totals[[3]], 1), "I\\(data\\)", "value")
  expect_refusal(pca_fit(rbind(totals[[1]], NA), missing = "omit"), '6 ."Total"', "value")
  expect_refusal(pca_fit(cbind(id = 1:6, totals[[1]])), "sum", "value")
  expect_silent(pca_fit(rbind(diag(3), 1)))
  expect_silent(pca_fit(rbind(scale(counts), 0)))
})

test_that("rows that were sorted since the fit are not paired by position", {
  data <- iris[1:4]
  sorted <- data[order(data$Sepal.Width), ]
  fit <- pca_fit(data)
  regression <- pca_regress(Sepal.Length ~ log(Petal.Width), data, 1)
  for (result in list(fit, pca_rotate(fit, 2), regression)) {
    expect_refusal(augment(result, sorted), "another order.*newdata", "value")
    expect_refusal(augment(result, `rownames<-`(sorted, NULL)), "another order", "value")
  }
  expect_refusal(augment(pca_fit(sorted), data), "another order", "value")
  scaled <- pca_fit(scale(data))
  expect_equal(augment(scaled, iris)$.fittedPC1, scaled$x[, 1])
})
