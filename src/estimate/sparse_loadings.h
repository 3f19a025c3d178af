#pragma once

#include <vector>

#include "estimate/adjusted_variance.h"

namespace loadstone {

// About how many block products the search takes for one component.
constexpr Index kProductsPerSparseComponent = 30;

// Component j has at most nonzero[j] loadings, chosen to raise the adjusted variance as far as a
// local search from several starts can. Fails if the variance runs out first.
AdjustedComponents sparse_loadings(const CrossProduct& s, const std::vector<Index>& nonzero);

}  // namespace loadstone
