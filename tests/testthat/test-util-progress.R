test_that("progress shows in an interactive R, and only there", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  shown <- function(interactive) {
    withr::local_options(rlang_interactive = interactive)
    binding <- function() {
      show_progress(0.25)
      cli::cli_progress_update(force = TRUE)
    }
    if (!interactive) binding <- function() show_progress(0.25)
    paste(testthat::capture_messages(binding()), collapse = "")
  }
  expect_match(shown(TRUE), "Computing 25%")
  expect_identical(shown(FALSE), "")
})
