descent_settings <- c("eps", "maxit", "Tmat", "randomStarts")

# Each rotation, and the settings that it takes.
rotation_settings <- list(
  none = character(),
  varimax = character(),
  quartimax = character(),
  promax = character(),
  procrustes = "oblique",
  oblimin = c("gam", descent_settings),
  quartimin = descent_settings,
  oblimax = descent_settings,
  entropy = descent_settings,
  simplimax = c("zeros", descent_settings),
  bentlerT = descent_settings,
  bentlerQ = descent_settings,
  tandemI = descent_settings,
  tandemII = descent_settings,
  geominT = c("delta", descent_settings),
  geominQ = c("delta", descent_settings),
  cfT = c("kappa", descent_settings),
  cfQ = c("kappa", descent_settings),
  infomaxT = descent_settings,
  infomaxQ = descent_settings,
  mccammon = descent_settings,
  bifactorT = descent_settings,
  bifactorQ = descent_settings,
  equamax = descent_settings,
  parsimax = descent_settings
)

# A checked description of a rotation, which the core reads as a RotationSpec.
rotation_spec <- function(method, normalize = TRUE, ..., arg = "method") {
  if (!rlang::is_string(method)) {
    fail_argument(method, arg, "the name of a rotation")
  }
  check_choice(method, names(rotation_settings), arg)
  settings <- list(...)
  given <- rlang::names2(settings)
  known <- rotation_settings[[method]]
  unknown <- given[!given %in% known | duplicated(given)]
  if (length(unknown) > 0L) {
    unknown[!nzchar(unknown)] <- "(unnamed)"
    fail(
      "argument",
      "Unknown or repeated argument{?s}: {.arg {unknown}}.",
      i = if (length(known) > 0L) {
        "The {method} rotation takes {.arg {known}}."
      } else {
        "{quoted(method)} takes no settings."
      }
    )
  }
  c(
    list(method = method, normalize = check_flag(normalize, "normalize")),
    Map(check_rotation_setting, settings, given)
  )
}

check_rotation_setting <- function(value, name) {
  number <- function(valid, expected) {
    if (is_number(value) && valid) value else fail_argument(value, name, expected)
  }
  switch(
    name,
    oblique = check_flag(value, name),
    gam = number(TRUE, "a number"),
    kappa = number(value >= 0 && value <= 1, "a number from 0 to 1"),
    delta = ,
    eps = number(value > 0, "a positive number"),
    zeros = ,
    maxit = check_count(value, name, max = .Machine$integer.max),
    randomStarts = check_count(value, name, min = 0, max = 10000),
    Tmat = check_start(value)
  )
}

check_start <- function(start) {
  square <- is.matrix(start) && is.numeric(start) && nrow(start) == ncol(start)
  if (!square || !all(is.finite(start)) || qr(start)$rank < ncol(start)) {
    fail_argument(start, "Tmat", "a square matrix with independent columns")
  }
  start + 0
}

# What can be checked only when the p x k loadings are known.
check_rotation_size <- function(spec, p, k) {
  if (!is.null(spec$Tmat) && ncol(spec$Tmat) != k) {
    fail("argument", "{.arg Tmat} has {ncol(spec$Tmat)} column{?s}, but {.arg k} is {k}.")
  }
  if (!is.null(spec$zeros)) {
    check_count(spec$zeros, "zeros", max = p * k - 1, limit = "fewer than the loadings")
  }
  if (startsWith(spec$method, "bifactor") && k == 2L) {
    fail(
      "argument",
      "A bifactor rotation needs {.arg k} of 3 or more: a general component and two groups."
    )
  }
}
