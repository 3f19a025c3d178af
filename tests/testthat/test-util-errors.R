test_that("bad data are refused with the column or cell", {
  skip_if_not_installed("Matrix")
  expect_refusal(pca_fit(iris), '"Species" <factor>', "type")
  expect_refusal(pca_fit(as.matrix(iris)), '"Species" holds text', "type")
  expect_refusal(pca_fit(data.frame(a = 1:3, day = Sys.Date())), '"day" <Date>', "type")
  expect_refusal(pca_fit(data.frame(a = 1:3, z = 1i)), '"z" <complex>', "type")
  expect_refusal(pca_fit(NULL), "numeric matrix", "type")
  expect_refusal(pca_fit(array(1, c(2, 2, 2))), "numeric matrix", "type")
  x <- as.matrix(USArrests)
  for (store in list(identity, as.data.frame, as_sparse)) {
    expect_refusal(
      pca_fit(store(replace(x, 53, NA))),
      'missing.*row 3 ."Arizona"., column "Assault"',
      "value"
    )
    expect_refusal(pca_fit(store(replace(x, 200, -Inf))), 'infinite.*row 50.*"Rape"', "value")
    expect_refusal(pca_fit(store(cbind(x, k = 2.5)), scale. = TRUE), '"k".*constant', "value")
  }
  expect_refusal(pca_fit(cbind(1:3, c(1L, NA, 2L))), "row 2, column 2", "value")
  expect_refusal(pca_fit(x[0, ]), "no rows", "value")
  expect_refusal(pca_fit(USArrests[0, ]), "no rows", "value")
  expect_refusal(pca_fit(x[1, , drop = FALSE]), "1 row,", "value")
  expect_refusal(pca_fit(USArrests[0]), "no columns", "value")
})

test_that("errors carry the user's call", {
  call_of <- function(code) conditionCall(tryCatch(code, error = identity))
  expect_identical(call_of(pca_fit(iris)), quote(pca_fit(iris)))
  expect_identical(call_of(pca_compare(pca_fit(iris), 1)), quote(pca_fit(iris)))
  expect_identical(call_of(pca_fit(~., iris)), quote(pca_fit(~., iris)))
})

test_that("a sparse matrix with corrupt slots is an error", {
  skip_if_not_installed("Matrix")
  good <- as_sparse(as.matrix(USArrests))
  damage <- list(
    i = replace(good@i, 50, 5000L),
    i = replace(good@i, 1, -1L),
    i = rev(good@i),
    p = replace(good@p, 5, 1000L),
    p = good@p[-1],
    p = replace(good@p, 2, NA),
    x = good@x[1:3]
  )
  for (i in seq_along(damage)) {
    bad <- good
    attr(bad, names(damage)[i]) <- damage[[i]]
    expect_refusal(pca_fit(bad), "corrupt", "type")
  }
  triplets <- methods::as(good, "TsparseMatrix")
  triplets@j[1] <- 99L
  expect_refusal(pca_fit(triplets), "corrupt", "type")
})
