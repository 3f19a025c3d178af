test_that("any chunking gives the fit in memory", {
  withr::local_seed(1)
  for (data in hard_tables()) {
    for (cuts in list(NULL, c(2, 2, 7, 3000), sort(sample(3000, 150)))) {
      ids <- factor(findInterval(1:3000, cuts), 0:length(cuts))
      chunks <- unname(split(data, ids))
      chunks[-1] <- lapply(chunks[-1], function(chunk) {
        cbind(note = character(nrow(chunk)), rev(chunk))
      })
      expect_fit_of_rows(function() chunk_source(chunks), data)
      expect_fit_of_rows(
        function() do.call(c, lapply(chunks, pca_moments, columns = names(data))),
        data
      )
    }
  }
})

test_that("bad chunks are named, and a failing source gives no fit", {
  with_third <- function(chunk) chunk_source(list(USArrests[1:20, ], USArrests[0, ], chunk))
  rest <- USArrests[21:50, ]
  expect_refusal(pca_fit(with_third(rest[-2])), 'chunk 3.*"Assault"', "names")
  expect_refusal(pca_fit(with_third(transform(rest, Rape = "x"))), 'chunk 3.*"Rape"', "type")
  expect_refusal(pca_fit(with_third(unlist(rest[1, ]))), "chunk 3", "argument")
  rest$Murder[2] <- NA
  expect_refusal(pca_fit(with_third(rest)), 'chunk 3.*row 2.*"Murder"', "value")
  expect_same_fit(pca_fit(with_third(rest), missing = "omit"), pca_fit(USArrests[-22, ]))
  expect_same_fit(pca_fit(with_third(rest[2, ]), missing = "omit"), pca_fit(USArrests[1:20, ]))
  source <- with_third(NULL)
  expect_refusal(
    pca_fit(function() source() %||% stop("disk {gone}")),
    "chunk 3 failed: disk \\{gone\\}",
    "source"
  )
  expect_refusal(pca_fit(source), "no rows", "value")
  expect_refusal(c(pca_moments(USArrests), pca_moments(mtcars)), 'summary 2.*"Murder"', "names")
  expect_refusal(pca_fit(replace(pca_moments(mtcars), "format_version", 99L)), "Update", "type")
})

test_that("scores are handed on chunk by chunk", {
  fit <- pca_fit(iris[1:4], rank. = 2)
  open <- function() chunk_source(unname(split(iris, iris$Species)))
  expect_equal(drain(predict(fit, open())), fit$x, ignore_attr = TRUE)
  expect_equal(
    drain(predict(fit, open(), keep = "Species")),
    cbind(iris[5], fit$x),
    ignore_attr = TRUE
  )
})

test_that("weights of a source follow its rows, and summaries with weights merge", {
  data <- cbind(USArrests, w = 1:50)
  open <- function() chunk_source(unname(split(data, rep(1:3, c(10, 25, 15)))))
  expected <- pca_fit(USArrests, weights = 1:50)
  expect_same_fit(pca_fit(open(), weights = "w"), expected)
  expect_same_fit(pca_fit(~ . - w, open(), weights = w), expected)
  parts <- lapply(split(data, data$w %% 2), pca_moments, weights = "w")
  expect_same_fit(pca_fit(Reduce(c, parts)), expected)
  expect_equal(pca_fit(Reduce(c, parts))$n_effective, expected$n_effective)
  expect_refusal(pca_fit(open(), weights = 1:49), "50 rows", "argument")
  expect_refusal(pca_fit(open(), weights = 1:51), "50 rows", "argument")
})

test_that("a source is filled with the means of all its chunks", {
  withr::local_seed(2)
  x <- named(round(noise(90, 3) * 64) / 64 + 1e6 + 1:90 %/% 30)
  x[c(1:30, 100, 150, 241:270)] <- NA
  open <- function(x) chunk_source(list(x[1:30, ], x[31:60, ], x[61:90, ]))
  expect_same_fit(pca_fit(open(x), missing = "mean"), pca_fit(x, missing = "mean"), 1e-9)
  expect_refusal(pca_fit(open(cbind(x, d = NA)), missing = "mean"), '"d"', "value")
})

test_that("every kind of result streams a source", {
  open <- function() chunk_source(unname(split(mtcars, rep(1:3, c(5, 15, 12)))))
  fit <- pca_fit(mtcars[-1], scale. = TRUE)
  regression <- pca_regress(mpg ~ log(hp) + factor(cyl) + wt, mtcars, 2)
  expect_equal(drain(predict(pca_rotate(fit, 2), open())), pca_rotate(fit, 2)$x)
  expect_equal(
    drain(predict(regression, open(), "prediction")),
    predict(regression, mtcars, "prediction")
  )
  expect_equal(drain(predict(regression, open(), keep = "am"))$fit, unname(fitted(regression)))
  expect_equal(drain(pca_outliers(fit, open(), 2))$q, pca_outliers(fit, mtcars, 2)$q)
})
