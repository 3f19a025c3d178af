#pragma once

#include <cstdint>

#include "linalg/matrix.h"

namespace loadstone {

// Eigenvalues of the sample covariance of independent normal variables with the
// given standard deviations, a column for each draw. With `standardize`, each
// sample is rescaled to exactly those standard deviations, as correlations are.
arma::mat null_eigenvalues(const arma::vec& sd, double degrees, bool standardize, Index draws,
                           std::uint64_t seed);

// Velicer's mean squared partial correlation after removing 0, 1, ... of the
// components in `loadings` (vectors times standard deviations), which must be
// all that there are. It is NaN where a variable has no variance left.
arma::vec mean_partial_correlations(const arma::mat& loadings);

}  // namespace loadstone
