#pragma once

#include "linalg/matrix.h"

// Rules for how many components to keep.
namespace loadstone {

// How many values, from the first on, exceed their bars by more than rounding.
Index count_leading(const arma::vec& values, const arma::vec& bars);

// How many shares exceed one in `among`.
Index count_above_average(const arma::vec& shares, Index among);

// The expected lengths of the pieces of a randomly broken stick, from the longest.
arma::vec broken_stick(Index pieces);

// How many exceed the optimal hard threshold for white noise (Gavish and Donoho, 2014).
Index count_above_noise(const arma::vec& sdev, double long_side);

// Velicer's mean squared partial correlation after removing 0, 1, ... of the
// components in `loadings` (vectors times standard deviations), which must be
// all that there are. It is NaN where a variable has no variance left.
arma::vec mean_partial_correlations(const arma::mat& loadings);

}  // namespace loadstone
