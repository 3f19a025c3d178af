#pragma once

#include "data/table.h"

namespace loadstone {

// How a square table measures up to a covariance matrix. Each cell is judged
// against its bound, sqrt(x_ii x_jj).
struct Symmetry {
  enum class Fault { kNone, kDiffersFromMirror, kBeyondBound };

  // The first faulty cell below the diagonal, where the inspection stopped.
  Fault fault = Fault::kNone;
  Index row = 0;
  Index column = 0;
  bool exact = true;
  bool diagonal = true;
};

// A cell may exceed its bound by the share `slack`.
Symmetry inspect_symmetry(const Table& table, double slack);

// Whether a square table is symmetric, not diagonal, and has entries that a
// covariance matrix could have.
bool resembles_covariance(const Table& table);

}  // namespace loadstone
