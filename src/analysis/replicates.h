#pragma once

#include <functional>

#include "linalg/matrix.h"

namespace loadstone {

// Column i is replicate(i), or NaN if that is degenerate and fails. Each replicate has a generator
// and a column of its own, so the thread count does not matter.
arma::mat replicate_all(Index size, Index times, const std::function<arma::vec(Index)>& replicate);

Index count_degenerate(const arma::mat& replicates);

// One statistic in increasing order, over the replicates that are not degenerate.
std::vector<double> sorted_row(const arma::mat& replicates, Index row);

// The value at a position counted from zero: interpolated, and level beyond the ends.
double value_at(const std::vector<double>& sorted, double position);

// R's default quantile (type 7).
double quantile(const std::vector<double>& sorted, double probability);

}  // namespace loadstone
