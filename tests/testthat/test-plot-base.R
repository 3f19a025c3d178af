test_that("a single panel takes graphical parameters, and stays open for more", {
  withr::local_pdf(NULL)
  fit <- pca_fit(mtcars, scale. = TRUE)
  plot(fit, choices = 2:3, xaxs = "i", yaxs = "i", pch = 3, main = "Cars")
  expect_equal(par("usr"), c(range(fit$x[, 2]), range(fit$x[, 3])))
  plot(fit, type = "scree", log = "y", yaxs = "i")
  expect_equal(10^par("usr")[3:4], range(fit$sdev^2 / 11))
})

test_that("labels at one spot are moved clear of each other, within the frame", {
  halves <- matrix(c(0.2, 0.06), 12, 2, byrow = TRUE)
  centres <- place_labels(
    matrix(c(3.8, 2), 12, 2, byrow = TRUE),
    halves,
    numeric(12),
    cbind(c(0, 4), c(0, 4))
  )
  expect_true(all(dist(centres[, 1]) >= 0.4 | dist(centres[, 2]) >= 0.12))
  expect_lte(max(centres[, 1]), 3.8)
})
