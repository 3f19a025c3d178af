# A prcomp fit with the signs of ours.
aligned_prcomp <- function(fit, ...) {
  peer <- prcomp(...)
  signs <- sign(colSums(peer$rotation * fit$rotation))
  peer$rotation <- sweep(peer$rotation, 2, signs, "*")
  peer$x <- sweep(peer$x, 2, signs, "*")
  peer
}

test_that("the tidiers give what broom gives for prcomp", {
  skip_if_not_installed("broom")
  loadNamespace("broom")
  for (x in list(USArrests, iris[1:4], unname(as.matrix(USArrests)))) {
    fit <- pca_fit(x, scale. = TRUE)
    peer <- aligned_prcomp(fit, x, scale. = TRUE)
    for (matrix in c("u", "scores", "v", "loadings", "rotation", "d", "pcs", "eigenvalues")) {
      expect_equal(tidy(fit, matrix), tidy(peer, matrix))
    }
    expect_equal(augment(fit), augment(peer))
    expect_equal(summary(fit)$importance, summary(peer)$importance)
    if (!is.data.frame(x)) {
      next
    }
    expect_equal(augment(fit, x), augment(peer, x))
    expect_equal(augment(fit, newdata = x[3:9, ]), augment(peer, newdata = x[3:9, ]))
  }
})

test_that("factoextra and ggfortify give the numbers that they give for prcomp", {
  skip_if_not_installed("factoextra")
  skip_if_not_installed("ggfortify")
  fit <- pca_fit(iris[1:4], scale. = TRUE, rank. = 3)
  peer <- aligned_prcomp(fit, iris[1:4], scale. = TRUE, rank. = 3)
  expect_equal(factoextra::get_eigenvalue(fit), factoextra::get_eigenvalue(peer))
  expect_equal(factoextra::get_pca_ind(fit), factoextra::get_pca_ind(peer))
  plots <- suppressWarnings(
    lapply(list(fit, peer), ggplot2::autoplot, data = iris, colour = "Species", loadings = TRUE)
  )
  expect_equal(plots[[1]]$data, plots[[2]]$data)
  expect_identical(plots[[1]]$labels$x, "PC1 (72.96%)")
})

test_that("base plots draw the variances and leave the settings as they were", {
  withr::local_pdf(NULL)
  fit <- pca_fit(~., airquality, na.action = na.exclude, scale. = TRUE)
  plot(fit)
  expect_equal(par("usr")[4], fit$sdev[1]^2)
  before <- par("mar", "mfrow", "pty")
  screeplot(fit, type = "lines")
  biplot(fit, c(1, 3))
  expect_identical(par("mar", "mfrow", "pty"), before)
  expect_refusal(biplot(fit, c(1, 9)), "from 1 to 6", "argument")
})
