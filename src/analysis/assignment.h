#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace loadstone {

constexpr Index kUnmatched = std::numeric_limits<Index>::max();

// The one-to-one matching of rows to columns with the largest sum of absolute
// entries. Returns each row's column; surplus rows are kUnmatched.
std::vector<Index> best_matching(const arma::mat& similarity);

}  // namespace loadstone
