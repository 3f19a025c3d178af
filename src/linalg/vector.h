#pragma once

#include "kernel/kernels.h"

namespace loadstone {

inline double dot(const double* x, const double* y, Index count) {
  double result = 0.0;
  kernels().project(x, 0, count, 1, y, &result);
  return result;
}

// The length of a vector whose squares neither overflow nor underflow.
inline double length(const double* x, Index count) { return std::sqrt(dot(x, x, count)); }

// Writes the first `count` entries of a segment, which may lie in `out` already.
inline void write_segment(const Segment& segment, Index count, double* out) {
  const Index whole = count / kMaxLanes * kMaxLanes;
  kernels().pack_along(&segment, whole, kMaxLanes, kMaxLanes, out);
  for (Index i = whole; i < count; ++i) out[i] = segment[i];
}

inline void scale_vector(double* x, Index count, double factor) {
  write_segment({x, 0.0, factor}, count, x);
}

}  // namespace loadstone
