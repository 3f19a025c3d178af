#pragma once

#include "linalg/vector.h"

namespace loadstone {

// Finds H = I - tau v v' with v = (1, tail) that takes (head, tail) to (beta, 0).
// Overwrites head with beta and tail with that of v, and returns tau.
inline double make_reflector(double& head, double* tail, Index count) {
  // Callers scale their matrices to order one, so a tail this small is zero.
  constexpr double kNegligibleSquare = 1e-280;
  const double tail_square = dot(tail, tail, count);
  if (tail_square < kNegligibleSquare) return 0.0;
  const double beta = -std::copysign(std::sqrt(head * head + tail_square), head);
  const double tau = (beta - head) / beta;
  scale_vector(tail, count, 1.0 / (head - beta));
  head = beta;
  return tau;
}

}  // namespace loadstone
