#pragma once

#include "kernel/kernels.h"

// Rough times of the solvers' own steps, in the unit of Costs.
namespace loadstone {

inline double eigen_cost(Index order) {
  const auto n = static_cast<double>(order);
  return n * n * (25.0 + 0.04 * n);
}

// Of a formed A'A times one block.
inline double gram_product_cost(Index order, Index width) {
  return (width == kPairWidth ? 0.12 : 0.25) * static_cast<double>(order * order);
}

// Of one block against a basis.
inline double orthogonalization_cost(Index order, Index basis, Index width) {
  return width == kPairWidth ? 3e3 + 0.15 * static_cast<double>(order * (basis + 30))
                             : 2e4 + 0.5 * static_cast<double>(order * (basis + 100));
}

}  // namespace loadstone
