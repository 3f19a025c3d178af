#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace loadstone {

// The last of the components in `rotation` that stands above rounding. `spreads`
// and `offsets` are those of the columns, in the unit of `values`: the rounding of
// x3 = x1 + x2 grows with their offsets, not with their spread. One coarse column
// may make an early component of noise alone, which must not hide the later ones.
Index numerical_rank(const arma::vec& values, const Operand& rotation,
                     const std::vector<double>& spreads, const std::vector<double>& offsets);

}  // namespace loadstone
