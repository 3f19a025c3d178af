#include "analysis/published.h"
#include "bridge.h"
#include "data/scaling.h"
#include "runtime/failure.h"
#include "solver/covariance.h"

using namespace loadstone;
using namespace loadstone::bridge;

// [[Rcpp::export(rng = false)]]
SEXP core_with_deviations(SEXP covariance, SEXP sd) {
  return run([&] { return to_r(with_deviations(as_matrix(covariance), as_doubles(sd))); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_negative_eigenvalues(SEXP covariance) {
  return run([&] {
    const NegativeEigenvalues found = find_negative_eigenvalues(as_matrix(covariance));
    return named_list({{"count", to_r(static_cast<double>(found.count))},
                       {"lowest", to_r(found.lowest)},
                       {"cause", to_r(found.due_to_rounding ? "rounding" : "unknown")}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_smooth(SEXP covariance) {
  return run([&] { return to_r(smooth(as_matrix(covariance))); });
}

// Negative eigenvalues become zero; `lowest` is the least as it was.
// [[Rcpp::export(rng = false)]]
SEXP core_decompose_published(SEXP covariance, bool scale, int rank) {
  return run([&] {
    arma::mat x = as_matrix(covariance);
    std::vector<Index> constant;
    for (Index j = 0; j < x.n_cols; ++j) {
      if (scale && x.at(j, j) == 0.0) constant.push_back(j);
      if (!(x.at(j, j) <= 1e302)) throw Failure("range", j);
    }
    if (!constant.empty()) throw ColumnsFailure("constant", std::move(constant));
    if (scale) x = with_deviations(x, arma::ones(x.n_rows));
    const Eigen eigen = decompose_covariance(x, static_cast<Index>(rank));
    const arma::vec sdev = arma::sqrt(arma::clamp(eigen.values, 0.0, arma::datum::inf));
    const arma::vec column_sd = arma::sqrt(x.diag());
    return named_list({{"sdev", to_r_vector(sdev)},
                       {"column_sd", to_r_vector(column_sd)},
                       {"total_variance", to_r(arma::trace(x))},
                       {"rotation", to_r(eigen.vectors)},
                       {"lowest", to_r(eigen.values.min())}});
  });
}
