#pragma once

#include "runtime/index.h"

// Rough times of the solvers' own steps, in the unit of Costs.
namespace loadstone {

inline double eigen_cost(Index order) {
  const auto n = static_cast<double>(order);
  return n * n * (70.0 + 0.09 * n);
}

// Of one block against a basis.
inline double orthogonalization_cost(Index order, Index basis) {
  return 2e4 + 0.5 * static_cast<double>(order * (basis + 100));
}

}  // namespace loadstone
