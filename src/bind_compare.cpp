#include "analysis/assignment.h"
#include "analysis/congruence.h"
#include "analysis/rotation.h"
#include "bridge.h"
#include "runtime/failure.h"

using namespace loadstone;
using namespace loadstone::bridge;

// A failure's column counts through `a` and then through `b`.
// [[Rcpp::export(rng = false)]]
SEXP core_congruence(SEXP a, SEXP b) {
  return run([&] {
    const auto left = as_table(a);
    const auto right = as_table(b);
    const Scaling unit_left = unit_columns(left);
    try {
      return to_r(congruence(left, unit_left, right, unit_columns(right)));
    } catch (Failure& failure) {
      failure.column += left.cols();
      throw;
    }
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_match(SEXP similarity) {
  return run([&] {
    std::vector<double> columns;
    for (const Index j : best_matching(as_matrix(similarity))) {
      columns.push_back(j == kUnmatched ? NA_REAL : static_cast<double>(j + 1));
    }
    return to_r_vector(columns);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_subspace_angle(SEXP a, SEXP b) {
  return run([&] { return to_r(subspace_angle(as_matrix(a), as_matrix(b))); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_component_correlations(SEXP rotmat) {
  return run([&] { return to_r(component_correlations(as_matrix(rotmat))); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_factor_correlations(SEXP pattern, SEXP correlation, SEXP uniquenesses) {
  return run([&] {
    return to_r(
        factor_correlations(as_matrix(pattern), as_matrix(correlation), as_doubles(uniquenesses)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_pattern_variances(SEXP pattern, SEXP phi) {
  return run([&] { return to_r_vector(pattern_variances(as_matrix(pattern), as_matrix(phi))); });
}
