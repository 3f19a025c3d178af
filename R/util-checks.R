describe <- function(x) {
  if (is.null(x) || (is.atomic(x) && length(x) == 1L && !is.object(x))) {
    return(deparse1(as.vector(x)))
  }
  kind <- if (is.object(x)) class(x)[1L] else typeof(x)
  paste0("<", kind, "> of length ", length(x))
}

fail_argument <- function(x, arg, expected) {
  fail("argument", "{.arg {arg}} must be {expected}, not {describe(x)}.")
}

is_number <- function(x) is.numeric(x) && length(x) == 1L && is.finite(x)

is_flag <- function(x) is.logical(x) && length(x) == 1L && !is.na(x)

check_flag <- function(x, arg) {
  if (is_number(x) && x %in% 0:1) {
    return(x == 1)
  }
  if (!is_flag(x)) {
    fail_argument(x, arg, "TRUE or FALSE")
  }
  x
}

check_count <- function(x, arg, min = 1, max = Inf, limit = NULL) {
  if (!is_number(x) || x != trunc(x) || x < min || x > max) {
    range <- if (is.finite(max)) paste("from", min, "to", max) else paste("of", min, "or more")
    reason <- if (!is.null(limit)) paste0(" (", limit, ")")
    fail_argument(x, arg, paste0("a whole number ", range, reason))
  }
  x
}

# The number of components to use from a fit: all of them by default.
check_components <- function(k, fit) {
  held <- ncol(fit$rotation)
  check_count(k %||% held, "k", max = held, limit = "the components in the fit")
}

check_share <- function(x, arg, one = FALSE) {
  if (!is_number(x) || x <= 0 || x > 1 || (x == 1 && !one)) {
    fail_argument(x, arg, "a number between 0 and 1")
  }
  x
}

check_choice <- function(x, choices, arg) {
  if (identical(x, choices)) {
    return(choices[1L])
  }
  if (!is.character(x) || length(x) != 1L || !x %in% choices) {
    fail_argument(x, arg, paste("one of", toString(quoted(choices))))
  }
  x
}

check_no_dots <- function(...) {
  if (...length() == 0L) {
    return(invisible())
  }
  unknown <- names(substitute(list(...)))[-1L] %||% character(...length())
  unknown[!nzchar(unknown)] <- "(unnamed)"
  fail("argument", "Unknown argument{?s}: {.arg {unknown}}.", i = "Check the spelling.")
}

check_class <- function(x, class, arg, expected) {
  if (!inherits(x, class)) {
    fail_argument(x, arg, expected)
  }
  x
}

check_size <- function(order) {
  if (order > core_max_order()) {
    fail(
      "size",
      "A full decomposition of order {order} is too large for LAPACK's 32-bit workspace.",
      i = "The shorter side of the data may be at most {core_max_order()}.",
      i = "{.fn pca_top} finds the leading components of larger data."
    )
  }
}

# Resampling runs on threads, from a seed that R's generator supplies.
draw_seed <- function() stats::runif(2L)

check_installed <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    fail("argument", "Install the {.pkg {package}} package {purpose}.")
  }
}
