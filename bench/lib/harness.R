# A workload is a function that makes its input and returns a list of
#   ours    a function of no arguments
#   peers   a named list of such functions
#   check   function(ours, peer), which is TRUE if the two answers agree
#   target  the ratios to reach under OpenBLAS and under the reference BLAS

blas_name <- function() if (grepl("openblas", La_library())) "OpenBLAS" else "reference"

elapsed <- function(run, calls) {
  start <- Sys.time()
  for (i in seq_len(calls)) {
    run()
  }
  as.numeric(Sys.time() - start, units = "secs") / calls
}

# The median of up to seven timings. Quick calls are timed in batches, and the
# pause lets a threaded BLAS go back to sleep.
seconds <- function(run, first = elapsed(run, 1L)) {
  if (first > 4) {
    return(first)
  }
  calls <- if (first < 0.02) max(1, round(0.03 / elapsed(run, 3L))) else 1L
  stats::median(replicate(if (first > 0.3) 3L else 7L, {
    if (first > 0.02) {
      gc()
    }
    Sys.sleep(0.03)
    elapsed(run, calls)
  }))
}

measure <- function(name, workload) {
  set.seed(1)
  case <- workload()
  answer <- case$ours()
  peers <- vapply(
    names(case$peers),
    function(peer) {
      result <- NULL
      first <- elapsed(function() result <<- case$peers[[peer]](), 1L)
      if (!isTRUE(case$check(answer, result))) {
        stop(name, ": the answer differs from ", peer, "'s")
      }
      result <- NULL
      seconds(case$peers[[peer]], first)
    },
    1
  )
  answer <- NULL
  ours <- seconds(case$ours)
  single <- if (isTRUE(case$one_thread)) {
    withr::with_options(list(loadstone.threads = 1), seconds(case$ours))
  }
  data.frame(
    workload = name,
    blas = blas_name(),
    ours = signif(ours, 3),
    peer = names(which.min(peers)),
    theirs = signif(min(peers), 3),
    ratio = signif(min(peers) / ours, 3),
    target = c(case$target, 1, 1)[if (blas_name() == "OpenBLAS") 1L else 2L],
    one_thread = signif(c(single, NA)[1L], 3)
  )
}

close_to <- function(a, b, tolerance = 1e-8) {
  length(a) == length(b) && max(abs(a - b)) <= tolerance * max(abs(b))
}

same_fit <- function(ours, peer) {
  close_to(ours$sdev, peer$sdev, 1e-12) && close_to(abs(ours$x[, 1L]), abs(peer$x[, 1L]))
}
