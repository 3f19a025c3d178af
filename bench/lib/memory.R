# Peak resident memory, from Linux's own counter: R's would miss the C++ core.
resident_mb <- function(field) {
  line <- grep(paste0("^", field), readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1024
}

# How far resident memory rises while `run` runs, and its result.
peak_growth <- function(run) {
  gc()
  writeLines("5", "/proc/self/clear_refs")
  before <- resident_mb("VmRSS")
  result <- run()
  list(mb = resident_mb("VmHWM") - before, result = result)
}

size_mb <- function(x) as.numeric(object.size(x)) / 2^20
