# Installs this checkout, after whichever of its dependencies are missing or too
# old. Run from the top of the checkout, or source it and call install_checkout().

declared <- function(fields) {
  entries <- trimws(unlist(strsplit(read.dcf("DESCRIPTION", fields), ",")))
  bounded <- grepl(">=", entries, fixed = TRUE)
  least <- ifelse(bounded, sub(".*>= *([0-9.-]+).*", "\\1", entries), "0.0")
  stats::setNames(least, sub("[ (].*", "", entries))
}

is_installed <- function(package, least) {
  nzchar(system.file(package = package)) && utils::packageVersion(package) >= least
}

use_writable_library <- function() {
  if (file.access(.libPaths()[1L], 2L) != 0L) {
    personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][1L]
    dir.create(personal, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(personal, .libPaths()))
  }
}

install_missing <- function(wanted) {
  absent <- function() names(wanted)[!mapply(is_installed, names(wanted), wanted)]
  if (length(absent()) == 0L) {
    return(invisible())
  }
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1L, local.only = TRUE)
  }
  if ("testthat" %in% absent() && !is_installed("fs", "0.0")) {
    libuv <- new.env()
    sys.source("tools/libuv.R", libuv)
    libuv$provide_libuv()
  }
  utils::install.packages(absent(), Ncpus = getOption("Ncpus", 2L))
  if (length(absent()) > 0L) {
    stop("Could not install ", toString(absent()), call. = FALSE)
  }
}

# What an installed copy was built from: the sources, R and the packages it links to.
fingerprint <- function() {
  files <- list.files(c("R", "src", "man", "inst"), recursive = TRUE, full.names = TRUE)
  files <- c("DESCRIPTION", "NAMESPACE", Sys.glob("configure*"), files)
  files <- sort(files[!grepl("[.](o|so|dll)$", files)], method = "radix")
  linked <- names(declared("LinkingTo"))
  versions <- vapply(linked, function(package) format(utils::packageVersion(package)), "")
  c(R.version.string, paste(linked, versions), paste(tools::md5sum(files), files))
}

# `suggested` names the packages of Suggests that the caller needs as well. Unless
# `force` is set, a copy that was installed from these very sources is left in place.
install_checkout <- function(suggested = character(), force = FALSE) {
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) {
    Sys.setenv(MAKEFLAGS = "-j2")
  }
  use_writable_library()
  install_missing(c(declared(c("Imports", "LinkingTo")), declared("Suggests")[suggested]))
  # Any other installation replaces the package's folder, and this record with it.
  record <- file.path(.libPaths()[1L], "loadstone", "checkout.md5")
  sources <- fingerprint()
  if (!force && file.exists(record) && identical(readLines(record), sources)) {
    return(invisible())
  }
  # Objects that another R or other flags left behind are not reused.
  unlink(Sys.glob(c("src/*.o", "src/*/*.o")))
  arguments <- c("CMD", "INSTALL", "--clean", "-l", shQuote(.libPaths()[1L]), ".")
  if (system2(file.path(R.home("bin"), "R"), arguments) != 0L) {
    stop("The package did not build.", call. = FALSE)
  }
  writeLines(sources, record)
}

if (sys.nframe() == 0L) {
  install_checkout(force = TRUE)
}
