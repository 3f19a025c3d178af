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
  utils::install.packages(absent())
  if (length(absent()) > 0L) stop("Could not install ", toString(absent()), call. = FALSE)
}

# `suggested` names the packages of Suggests that the caller needs as well.
install_checkout <- function(suggested = character()) {
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) {
    Sys.setenv(MAKEFLAGS = "-j2")
  }
  use_writable_library()
  install_missing(c(declared(c("Imports", "LinkingTo")), declared("Suggests")[suggested]))
  # R's make rules do not see a changed header, so nothing compiled is reused.
  unlink(Sys.glob(c("src/*.o", "src/*/*.o")))
  arguments <- c("CMD", "INSTALL", "--clean", "-l", shQuote(.libPaths()[1L]), ".")
  if (system2(file.path(R.home("bin"), "R"), arguments) != 0L) {
    stop("The package did not build.", call. = FALSE)
  }
}

if (sys.nframe() == 0L) {
  install_checkout()
}
