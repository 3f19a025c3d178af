test_that("several responses are fitted and validated as by pls::pcr()", {
  skip_if_not_installed("pls")
  withr::local_package("pls")
  oil <- pls::oliveoil
  segments <- pls::cvsegments(16, 5, type = "consecutive")
  peer <- pls::pcr(sensory ~ chemical, 4, data = oil, validation = "CV", segments = segments)
  fits <- pca_regress(sensory ~ chemical, oil, 4, folds = 5, fold_order = "consecutive")
  expect_named(fits, colnames(oil$sensory))
  for (k in 1:4) {
    expect_equal(unname(coef(fits, k = k)), unname(coef(peer, k, intercept = TRUE)[, , 1]))
    expect_equal(predict(fits, oil[3:5, ], k = k), predict(peer, oil[3:5, ], k)[, , 1])
  }
  errors <- tidy(fits, "errors", newdata = oil[1:6, ])
  errors <- errors[errors$k %in% 1:4, ]
  expect_equal(errors$rmsep, c(t(sqrt(peer$validation$PRESS / 16))))
  test <- pls::MSEP(peer, "test", oil[1:6, ], intercept = FALSE)$val
  expect_equal(errors$rmsep_test^2, c(t(test[1, , ])))
  expect_equal(fitted(fits) + residuals(fits), oil$sensory, ignore_attr = TRUE)
  expect_output(print(fits), "6 responses.*yellow +4")
})

test_that("each response gets its own k, from rows or from a summary", {
  withr::local_seed(1)
  data <- cbind(mtcars, noise = rnorm(32))
  fits <- pca_regress(cbind(mpg, noise) ~ ., data, scale. = TRUE, folds = "loo")
  expect_identical(glance(fits)$k, c(1L, 0L))
  expect_equal(coef(fits)[, "mpg"], coef(pca_regress(mpg ~ ., mtcars, 1, TRUE)))
  expect_equal(
    coef(pca_regress(pca_moments(mtcars), c("mpg", "hp"), 9)),
    coef(lm(cbind(mpg, hp) ~ ., mtcars))
  )
})
