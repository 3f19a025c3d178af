#pragma once

#include <cstdint>
#include <random>

#include "runtime/index.h"

namespace loadstone {

// Start vectors and probes. The seed is fixed and R's generator is not touched.
// The standard fixes the engine's sequence but not that of its distributions.
class PrivateRandom {
 public:
  explicit PrivateRandom(std::uint64_t seed) : engine_(seed) {}

  // Uniform on [-1, 1).
  void fill(double* values, Index count) {
    for (Index i = 0; i < count; ++i) {
      values[i] = static_cast<double>(engine_() >> 11U) * 0x1p-52 - 1.0;
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace loadstone
