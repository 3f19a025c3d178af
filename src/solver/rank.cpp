#include "solver/rank.h"

namespace loadstone {

Index numerical_rank(const arma::vec& values, const arma::mat& rotation,
                     const arma::vec& magnitudes) {
  // Data that went through a text file keep 15 digits.
  constexpr double kDataRounding = 1e-14;
  constexpr double kSolverRounding = 4e-15;
  const double unit = binary_unit(values[0]);
  arma::vec inherited(magnitudes.n_elem);
  for (Index j = 0; j < rotation.n_cols; ++j) {
    inherited = rotation.col(j) % magnitudes / unit;
    const double noise = kDataRounding * length(inherited.memptr(), inherited.n_elem) * unit;
    if (values[j] <= noise + kSolverRounding * values[0]) return j;
  }
  return rotation.n_cols;
}

}  // namespace loadstone
