#pragma once

#include <vector>

#include "linalg/view.h"
#include "runtime/memory.h"

namespace loadstone {

// A / unit = Q T Q' with T tridiagonal and Q = H_0 H_1 ... H_(n-2).
struct Tridiagonal {
  double unit;  // a power of two that brings A to order one
  std::vector<double> diagonal;
  std::vector<double> off_diagonal;
  std::vector<double> tau;
  Buffer storage;
  View reflectors;  // column j holds v_j from row j + 1 down, and zeros above
};

// Reads the lower triangle of A.
Tridiagonal tridiagonalize(const View& a);

// Z = Q Z
void apply_reflectors(const Tridiagonal& reduced, const View& z);

}  // namespace loadstone
