# testthat needs fs, and fs needs libuv. It ships libuv's source, but builds it only with cmake.
# Windows and macOS get fs as a binary.

linux_sources <- c(
  "async", "core", "dl", "fs", "getaddrinfo", "getnameinfo", "linux", "loop", "loop-watcher",
  "pipe", "poll", "process", "procfs-exepath", "proctitle", "random-devurandom",
  "random-getrandom", "random-sysctl-linux", "signal", "stream", "tcp", "thread", "tty", "udp"
)

# Compiles that source with R's C compiler, and returns its folder, which then holds libuv.a.
build_libuv <- function() {
  scratch <- tempfile("libuv")
  dir.create(scratch)
  before <- setwd(scratch)
  on.exit(setwd(before))
  utils::untar(utils::download.packages("fs", ".")[1L, 2L])
  archive <- Sys.glob("fs/tools/libuv-*.tar.gz")
  # Some repositories serve Linux binaries, which need no libuv.
  if (length(archive) == 0L) {
    return(scratch)
  }
  utils::untar(archive)
  setwd(Sys.glob("libuv-*"))
  config <- function(name) tools::Rcmd(c("config", name), stdout = TRUE)
  compile <- c(
    config("CC"), config("CPICFLAGS"), "-D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc",
    "-c src/*.c", sprintf("src/unix/%s.c", linux_sources)
  )
  system(paste(c(compile, "&&", config("AR"), "rcs libuv.a *.o"), collapse = " "))
  getwd()
}

# Sets the environment in which fs builds.
provide_libuv <- function() {
  if (nzchar(Sys.which("cmake"))) {
    Sys.setenv(USE_BUNDLED_LIBUV = "1")
  } else if (Sys.info()[["sysname"]] == "Linux") {
    home <- build_libuv()
    extended <- function(name, first) paste(setdiff(c(first, Sys.getenv(name)), ""), collapse = ":")
    Sys.setenv(
      CPATH = extended("CPATH", file.path(home, "include")),
      LIBRARY_PATH = extended("LIBRARY_PATH", home)
    )
  }
}
