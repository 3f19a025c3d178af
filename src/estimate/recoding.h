#pragma once

#include <vector>

#include "data/table.h"

namespace loadstone {

// How many of some increasing numbers are at most `value`. The search has no branch to mispredict.
inline Index count_at_most(const std::vector<double>& sorted, double value) {
  if (sorted.empty()) return 0;
  Index first = 0;
  for (Index left = sorted.size(); left > 1; left -= left / 2)
    first += static_cast<Index>(sorted[first + left / 2] <= value) * (left / 2);
  return first + static_cast<Index>(sorted[first] <= value);
}

// An increasing function through the points (from, to): straight between them and level beyond.
struct Recoding {
  std::vector<double> from;
  std::vector<double> to;

  // What is not finite stays as it is.
  double operator()(double value) const;
};

// The table with each variable passed through its recoding, and with the same weights.
Table recoded(const Table& table, std::vector<Recoding> recodings);

}  // namespace loadstone
