#pragma once

#include "linalg/matrix.h"

namespace loadstone {

// How many of the components in `rotation` stand above rounding. `magnitudes`
// are the lengths of the columns before centring, in the unit of `values`: the
// rounding of x3 = x1 + x2 grows with their offsets, not with their spread.
Index numerical_rank(const arma::vec& values, const arma::mat& rotation,
                     const arma::vec& magnitudes);

}  // namespace loadstone
