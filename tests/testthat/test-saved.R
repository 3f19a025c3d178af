saved <- readRDS(test_path("fixtures", "format-1.rds"))
fresh <- results_to_save()

test_that("results saved in format 1 have the fields and the printout of new ones", {
  for (kind in names(saved)) {
    expect_identical(class(saved[[kind]]), class(fresh[[kind]]), label = kind)
    expect_identical(setdiff(names(saved[[kind]]), names(fresh[[kind]])), character(), label = kind)
    # A saved bootstrap knows of no ties, and saved outliers of no k.
    notes <- switch(kind, bootstrap = describe_ties(fresh[[kind]]), character())
    shown <- if (kind == "outliers") as.data.frame(fresh[[kind]]) else fresh[[kind]]
    lines <- length(capture.output(shown)) - length(strwrap(notes))
    expect_length(capture.output(saved[[kind]]), lines)
  }
})

test_that("results saved in format 1 work in the methods", {
  for (kind in c("fit", "formula", "top", "published", "rotation", "regression")) {
    expect_equal(predict(saved[[kind]], mtcars), predict(fresh[[kind]], mtcars), tolerance = 1e-6)
  }
  gappy <- replace(mtcars, cbind(2, 3), NA)
  expect_equal(predict(saved$imputed, gappy), saved$imputed$x, tolerance = 1e-6)
  expect_identical(as.data.frame(saved$bootstrap)$PC2_lower, unname(saved$bootstrap$lower[, 2]))
  expect_identical(tidy(saved$selection)$k, unname(saved$selection$k))
  expect_identical(tidy(saved$outliers)$q, saved$outliers$q)
  expect_identical(as.data.frame(saved$groups), saved$groups$congruence)
  expect_equal(pca_outliers(saved$top), pca_outliers(fresh$top))
  expect_equal(confint(saved$regression), confint(fresh$regression))
  expect_same_fit(pca_fit(c(saved$moments, fresh$moments)), pca_fit(rbind(mtcars, mtcars)[1:6]))
})

test_that("saved results give the numbers that they gave when they were saved", {
  for (version in seq_len(format_version)) {
    read <- function(part) readRDS(test_path("fixtures", sprintf("format-%d%s.rds", version, part)))
    expect_equal(numbers_from_saved(read("")), read("-numbers"), tolerance = 1e-12)
  }
})

test_that("a result in a later format is refused by every method", {
  later <- function(kind) replace(fresh[[kind]], "format_version", 99L)
  for (kind in c("fit", "top", "rotation", "regression")) {
    for (method in list(predict, function(x) predict(x, mtcars), tidy, summary, capture.output)) {
      expect_refusal(method(later(kind)), "Update", "type")
    }
  }
  expect_refusal(pca_outliers(later("fit"), k = 2), "Update", "type")
  expect_refusal(pca_rotate(later("fit"), 2), "Update", "type")
})
