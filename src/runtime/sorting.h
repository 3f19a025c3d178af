#pragma once

#include <numeric>
#include <vector>

#include "runtime/index.h"

namespace loadstone {

// 0, ..., count - 1 in the order of increasing key(i). Ties keep their order.
template <class Key>
std::vector<Index> sorted_positions(Index count, const Key& key) {
  std::vector<Index> positions(count);
  std::iota(positions.begin(), positions.end(), Index{0});
  std::sort(positions.begin(), positions.end(),
            [&](Index i, Index j) { return std::pair(key(i), i) < std::pair(key(j), j); });
  return positions;
}

}  // namespace loadstone
