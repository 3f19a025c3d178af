#' @section Functions by task:
#' | Task | Functions |
#' |---|---|
#' | Describe the data | [pca_input], [pca_moments()], [pca_genotypes()] |
#' | Fit | [pca_fit()], [pca_top()], [pca_cov()], [step_pca_fit()] |
#' | Fit awkward data | [pca_robust()], [pca_sparse()], [pca_mixed()] |
#' | Choose the number | [pca_select()], [pca_adequacy()] |
#' | Read a fit | [tidy.loadstone()], [autoplot.loadstone()], [pca_associate()], [pca_rotate()] |
#' | Use a fit | [predict.loadstone()], [pca_outliers()], [pca_store()] |
#' | Judge its stability | [pca_boot()], [pca_compare_groups()] |
#' | Compare solutions | [pca_compare()], [tucker_congruence()] |
#' | Regress | [pca_regress()] |
#'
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
"_PACKAGE"

`%||%` <- function(x, y) if (is.null(x)) y else x
