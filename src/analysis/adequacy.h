#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace loadstone {

// Kaiser's measure of sampling adequacy is sum(r^2) / (sum(r^2) + sum(q^2)), over the
// correlations r and the partial correlations q of different variables.
struct Adequacy {
  double overall = 0.0;
  arma::vec by_variable;
  double log_determinant = 0.0;
};

// From a covariance or correlation matrix. Fails as "dependent", at the first variable that
// the earlier ones determine, unless the matrix is positive definite.
Adequacy sampling_adequacy(const Operand& covariance);

// The least effective sample size, sum(w)^2 / sum(w^2), of the rows that a pair of the
// `variables` shares. Gap i is in row rows[i] and column columns[i].
double fewest_shared_rows(const std::vector<Index>& rows, const std::vector<Index>& columns,
                          const std::vector<double>& weights, Index variables);

}  // namespace loadstone
