#include "solver/covariance.h"

#include "solver/refine.h"
#include "solver/signs.h"
#include "solver/spectrum.h"

namespace loadstone {
namespace {

// Whether G = F'F to rounding, which fails if G has a negative eigenvalue.
bool reproduces(const arma::mat& factor, const arma::vec& norms) {
  for (Index j = 0; j < factor.n_cols; ++j) {
    if (std::abs(length(factor.colptr(j), factor.n_rows) - norms[j]) > 1e-12 * norms[j])
      return false;
  }
  return true;
}

// Takes the eigenvalues from the singular values of a factor.
void use_factor(const arma::mat& covariance, Eigen& eigen) {
  const arma::vec norms = arma::sqrt(covariance.diag());
  const arma::mat factor = semidefinite_factor(covariance, norms);
  if (!reproduces(factor, norms)) return;
  const Table table = dense_table(factor.memptr(), factor.n_rows, factor.n_cols);
  const Scaling scaling = plan_scaling(column_moments(table), {false}, 1.0);
  const Spectrum spectrum = decompose(Data(table, scaling));
  eigen = {arma::square(spectrum.values * scaling.unit),
           spectrum.vectors.head_cols(eigen.vectors.n_cols)};
}

}  // namespace

Eigen decompose_covariance(const arma::mat& covariance, Index count) {
  constexpr double kGraded = 100.0;
  Eigen eigen = symmetric_eigen(covariance, count);
  const bool graded = covariance.diag().max() > kGraded * covariance.diag().min();
  const double top = std::max(eigen.values[0], 0.0);
  if (graded &&
      count_resolved(eigen.values, eigensolver_error(top), std::sqrt(top)) < covariance.n_rows)
    use_factor(covariance, eigen);
  fix_signs(eigen.vectors);
  return eigen;
}

}  // namespace loadstone
