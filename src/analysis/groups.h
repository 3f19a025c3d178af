#pragma once

#include <cstdint>

#include "analysis/resampling.h"

namespace loadstone {

// The congruence of each component of one group with that of another: k after matching, k after
// Procrustes rotation, and the mean of those.
struct GroupTest {
  arma::vec congruences;
  arma::vec p_values;  // NaN without permutations
  Index degenerate;
};

// Each group is centred and scaled by itself. The rows are then dealt out to the places of both at
// random, and each place keeps its own weight and its own gaps.
GroupTest compare_groups(const Table& first, const Table& second, const Analysis& analysis,
                         Index times, std::uint64_t seed);

}  // namespace loadstone
