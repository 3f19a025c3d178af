test_that("screeplot() takes its arguments in the order of prcomp's", {
  withr::local_pdf(NULL)
  frame <- function(fit, draw, ...) {
    draw(fit, ...)
    par("usr")
  }
  ours <- pca_fit(mtcars, scale. = TRUE)
  peer <- prcomp(mtcars, scale. = TRUE)
  expect_equal(frame(ours, screeplot, 2), frame(peer, screeplot, 2))
  expect_equal(frame(ours, screeplot, 3, "lines"), frame(peer, screeplot, 3, "lines"))
  expect_equal(frame(ours, plot, "Cars", type = "l"), frame(peer, plot, "Cars", type = "l"))
  expect_equal(frame(ours, plot, npcs = 4), frame(peer, plot, npcs = 4))
  expect_refusal(screeplot(ours, "Cars"), "`npcs`", "argument")
})
