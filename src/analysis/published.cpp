#include "analysis/published.h"

#include "linalg/symmetric_eigen.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

Eigen decompose_correlations(const arma::mat& covariance) {
  return symmetric_eigen(with_deviations(covariance, arma::ones(covariance.n_rows)));
}

// Half a unit in the last printed place, or 0 for a number with over 12 decimals.
double half_unit(double value) {
  double power = 1.0;
  for (int decimals = 0; decimals <= 12; ++decimals, power *= 10.0) {
    const double rounded = std::round(value * power) / power;
    if (std::abs(value - rounded) <= 1e-15 * std::abs(value)) return 0.5 / power;
  }
  return 0.0;
}

// How far each cell may be off, on the scale of correlations, where no table is taken
// to have under two decimals. Correlations are all printed to the same place.
arma::mat rounding_errors(const arma::mat& covariance) {
  constexpr double kCoarsest = 0.005;
  const arma::vec sd = arma::sqrt(covariance.diag());
  arma::mat errors(arma::size(covariance));
  parallel_for(covariance.n_cols, [&](Index j) {
    for (Index i = 0; i < covariance.n_rows; ++i) {
      errors.at(i, j) = std::min(kCoarsest, half_unit(covariance.at(i, j)) / sd[i] / sd[j]);
    }
  });
  if (arma::abs(sd - 1.0).max() < 1e-8) {
    errors.fill(errors.min());
    errors.diag().zeros();
  }
  return errors;
}

}  // namespace

arma::mat with_deviations(arma::mat covariance, const arma::vec& sd) {
  arma::vec present = arma::sqrt(covariance.diag());
  present.replace(0.0, 1.0);
  for (Index j = 0; j < covariance.n_cols; ++j) {
    for (Index i = j; i < covariance.n_rows; ++i) {
      covariance.at(i, j) = covariance.at(i, j) / present[i] / present[j] * sd[i] * sd[j];
    }
  }
  mirror_lower(covariance);
  return covariance;
}

// Errors of at most H in the cells move the eigenvalue of v by at most |v|'H|v|.
NegativeEigenvalues find_negative_eigenvalues(const arma::mat& covariance) {
  const Eigen eigen = decompose_correlations(covariance);
  const double noise = 1e-13 * static_cast<double>(covariance.n_rows) * eigen.values[0];
  const Index count = arma::accu(eigen.values < -noise);
  if (count == 0) return {};
  const arma::mat sizes = arma::abs(eigen.vectors.tail_cols(count));
  const arma::rowvec explained = arma::sum(sizes % product(rounding_errors(covariance), sizes), 0);
  return {count, eigen.values.min(), arma::all(-eigen.values.tail(count) <= explained.t())};
}

arma::mat smooth(const arma::mat& covariance) {
  Eigen eigen = decompose_correlations(covariance);
  if (eigen.values.min() >= 0.0) return covariance;
  eigen.vectors.each_row() %= arma::sqrt(arma::clamp(eigen.values, 0.0, arma::datum::inf)).t();
  return with_deviations(gram(transposed(eigen.vectors)), arma::sqrt(covariance.diag()));
}

}  // namespace loadstone
