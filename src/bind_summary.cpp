#include "bridge_estimate.h"
#include "linalg/symmetric_eigen.h"

using namespace loadstone;
using namespace loadstone::bridge;

// With `filled`, as by summarize_filled().
// [[Rcpp::export(rng = false)]]
SEXP core_summarize(SEXP table, bool filled) {
  return run([&] {
    const Table input = as_table(table);
    return describe_summary(filled ? summarize_filled(input) : summarize(input));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_merge(SEXP a, SEXP b, bool filled) {
  return run([&] {
    return describe_summary(filled ? merge_filled(as_summary(a), as_summary(b))
                                   : merge(as_summary(a), as_summary(b)));
  });
}

// Restores a summary's invariants: a triangular factor, and means whose low
// parts lie within the rounding of the high ones.
// [[Rcpp::export(rng = false)]]
SEXP core_normalize_summary(SEXP summary) {
  return run([&] {
    Summary result = as_summary(summary);
    for (Extended& mean : result.means) mean = Extended::sum(mean.high, mean.low);
    return describe_summary(result);
  });
}

// F with crossprod(F) equal to a covariance matrix.
// [[Rcpp::export(rng = false)]]
SEXP core_covariance_factor(SEXP covariance) {
  return run([&] {
    const arma::mat g = as_matrix(covariance);
    return to_r(semidefinite_factor(g, arma::sqrt(g.diag())));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_constant_columns(SEXP table) {
  return run([&] {
    const ColumnMoments moments = column_moments(as_table(table));
    std::vector<Index> constant;
    for (Index j = 0; j < moments.norms.size(); ++j) {
      if (is_constant(moments, j)) constant.push_back(j);
    }
    return to_r_positions(constant);
  });
}
