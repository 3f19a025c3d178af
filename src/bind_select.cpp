#include "analysis/selection.h"
#include "bridge.h"

using namespace loadstone;
using namespace loadstone::bridge;

// [[Rcpp::export(rng = false)]]
SEXP core_null_eigenvalues(SEXP sd, double degrees, bool standardize, int draws, SEXP seed) {
  return run([&] {
    return to_r(null_eigenvalues(as_matrix(sd), degrees, standardize, static_cast<Index>(draws),
                                 as_seed(seed)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_partial_correlations(SEXP loadings) {
  return run([&] { return to_r_vector(mean_partial_correlations(as_matrix(loadings))); });
}
