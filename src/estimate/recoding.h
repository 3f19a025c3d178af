#pragma once

#include <vector>

#include "data/table.h"

namespace loadstone {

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
