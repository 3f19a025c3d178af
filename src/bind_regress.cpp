#include "analysis/cross_validation.h"
#include "analysis/selection.h"
#include "bridge.h"
#include "linalg/householder.h"
#include "solver/rank.h"

using namespace loadstone;
using namespace loadstone::bridge;

// `folds` is a list of row numbers.
// [[Rcpp::export(rng = false)]]
SEXP core_cross_validate(SEXP x, SEXP y, SEXP folds, bool scale, int max_k) {
  return run([&] {
    std::vector<std::vector<Index>> rows;
    for (R_xlen_t i = 0; i < Rf_xlength(folds); ++i)
      rows.push_back(as_positions(VECTOR_ELT(folds, i)));
    return to_r(cross_validate(as_table(x), as_table(y), rows, scale, static_cast<Index>(max_k)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_rank(SEXP sdev, SEXP rotation, SEXP magnitudes) {
  return run([&] {
    const Index rank = numerical_rank(as_matrix(sdev), as_matrix(rotation), as_matrix(magnitudes));
    return to_r(static_cast<double>(rank));
  });
}

// The R in the QR of a table whose columns are divided by `scale`.
// [[Rcpp::export(rng = false)]]
SEXP core_triangular_factor(SEXP table, SEXP scale) {
  return run([&] {
    const auto input = as_table(table);
    const Scaling scaling = fixed_scaling(std::vector<Extended>(input->cols()), as_doubles(scale));
    return to_r(triangular_factor(Data(*input, scaling)));
  });
}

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
