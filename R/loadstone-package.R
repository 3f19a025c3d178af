#' @section Threads:
#' `options(loadstone.threads = n)` sets the number of threads. The default is
#' the number of cores that the process may use, within `OMP_THREAD_LIMIT`; at
#' most 2 under `R CMD check`; and 1 in a forked child. The thread count does
#' not change a bit of any result.
#'
#' @section Errors:
#' Errors have the class `"loadstone_error"` and one of
#' `"loadstone_error_argument"`, `"_type"`, `"_value"`, `"_names"`, `"_size"`,
#' `"_source"` and `"_convergence"`.
#'
#' @useDynLib loadstone, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @keywords internal
"_PACKAGE"

`%||%` <- function(x, y) if (is.null(x)) y else x
