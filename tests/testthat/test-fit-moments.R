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

test_that("summaries serve every centring, shape and unit", {
  skip_if_not_installed("Matrix")
  withr::local_seed(2)
  for (x in list(noise(40, 5) + 3, noise(8, 30) + 3, noise(6, 6) * 1e-150, noise(30, 3) * 1e150)) {
    parts <- c(
      pca_moments(x[1, , drop = FALSE]),
      pca_moments(as_sparse(x[2:4, ])),
      pca_moments(x[-(1:4), ])
    )
    for (center in list(TRUE, FALSE, x[2, ] / 2)) {
      fit <- pca_fit(parts, center = center, rank. = 3)
      expected <- pca_fit(x, center = center, rank. = 3)
      expect_within(fit$sdev / expected$sdev[1], expected$sdev / expected$sdev[1], 1e-13)
      expect_equal(fit$rotation, expected$rotation)
    }
  }
  expect_refusal(
    pca_fit(
      c(pca_moments(cbind(a = 1:3, b = 0.1)), pca_moments(cbind(b = 0.1, a = 1:7))),
      scale. = TRUE
    ),
    '"b"',
    "value"
  )
})

test_that("a count above 2^31 is kept", {
  moments <- pca_moments(USArrests)
  for (i in 1:30) {
    moments <- c(moments, moments)
  }
  expect_identical(moments$n, 50 * 2^30)
  expect_equal(pca_fit(moments)$sdev, prcomp(USArrests)$sdev * sqrt(49 / 50))
  expect_equal(coef(pca_regress(Murder ~ ., moments, k = 3)), coef(lm(Murder ~ ., USArrests)))
  expect_output(print(moments), "4 variables in 53,687,091,200 rows")
})

test_that("formulas, regression and selection take summaries and sources", {
  open <- function() chunk_source(split(cbind(airquality, site = "a"), airquality$Month))
  expect_same_fit(pca_fit(~ . - site, open()), pca_fit(~., airquality))
  expect_equal(
    vcov(pca_regress(Ozone ~ Wind + Temp, open(), k = 1)),
    vcov(pca_regress(Ozone ~ Wind + Temp, airquality, k = 1))
  )
  select <- function(x) withr::with_seed(1, pca_select(x, scale. = TRUE))
  expect_equal(select(pca_moments(mtcars)), select(mtcars))
  expect_refusal(pca_fit(~ log(Wind), open()), "only add", "argument")
  expect_refusal(pca_fit(open(), missing = "impute"), "omit", "argument")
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

test_that("workers of a cluster can summarise their parts", {
  skip_on_cran()
  withr::local_seed(3)
  cluster <- parallel::makePSOCKcluster(2, master = "127.0.0.1")
  withr::defer(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))
  data <- hard_tables()$offset
  parts <- parallel::parLapply(cluster, split(data, rep(1:3, 1000)), pca_moments)
  expect_fit_of_rows(function() Reduce(c, parts), data)
})
