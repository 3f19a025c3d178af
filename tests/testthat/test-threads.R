test_that("the thread count does not change a bit", {
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  inputs <- list(
    noise(20000, 23),
    noise(40, 9000),
    noise(700, 330),
    planted(9000, 30, 10^-(0:19 / 2)),
    as_sparse(noise(6000, 150) * (runif(900000) < 0.05))
  )
  for (x in inputs) {
    for (method in c("eigen", "svd")) {
      fit <- function(threads) with_threads(threads, pca_fit(x, scale. = TRUE, method = method))
      expect_identical(fit(2), fit(1))
    }
  }
})

test_that("a forked child can fit after the parent has used threads", {
  skip_on_os("windows")
  withr::local_seed(2)
  x <- noise(20000, 30)
  parent <- with_threads(2, pca_fit(x)$sdev)
  children <- parallel::mclapply(
    1:2,
    function(threads) {
      list(core_default_threads(), with_threads(threads, pca_fit(x)$sdev))
    },
    mc.cores = 2
  )
  expect_identical(children, rep(list(list(1L, parent)), 2))
})

test_that("the default respects OMP_THREAD_LIMIT", {
  withr::local_envvar(OMP_THREAD_LIMIT = "1")
  expect_identical(core_default_threads(), 1L)
})

test_that("long work stops at an interrupt, and the next call works", {
  withr::local_seed(3)
  withr::local_options(loadstone.threads = 2)
  x <- matrix(runif(5000 * 200), 5000)
  withr::defer(setTimeLimit())
  finished <- FALSE
  expect_error(
    {
      # R may notice the limit only after several polls, so the work must far outlast it.
      setTimeLimit(elapsed = 0.3)
      pca_boot(x, 2, times = 20000)
      finished <- TRUE
    },
    "time limit"
  )
  setTimeLimit()
  expect_false(finished)
  expect_equal(pca_fit(USArrests)$sdev, prcomp(USArrests)$sdev)
})
