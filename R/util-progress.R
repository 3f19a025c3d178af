# The core calls this about ten times a second, with the share of the work that
# is done, or a negative number. cli shows a bar only in an interactive R and
# only after a delay, and closes it when the binding's frame exits.
show_progress <- function(share) {
  if (!rlang::is_interactive()) {
    return(invisible())
  }
  frame <- sys.frame(sys.nframe() - 1L)
  if (is.null(frame$.progress_bar)) {
    frame$.progress_bar <- cli::cli_progress_bar(
      format = "{cli::pb_spin} Computing {cli::pb_status}[{cli::pb_elapsed}]",
      .envir = frame
    )
  }
  status <- if (share < 0) "" else sprintf("%.0f%% ", 100 * share)
  cli::cli_progress_update(id = frame$.progress_bar, status = status, .envir = frame)
}
