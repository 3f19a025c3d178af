#pragma once

#include <cstdint>
#include <random>

#include "runtime/index.h"

namespace loadstone {

// Random numbers for any thread, without touching R's generator. Start vectors
// and probes use a fixed seed; resampling uses one that R has drawn.
class PrivateRandom {
 public:
  explicit PrivateRandom(std::uint64_t seed) : engine_(seed) {}

  // Uniform on [-1, 1).
  void fill(double* values, Index count) {
    for (Index i = 0; i < count; ++i) {
      values[i] = static_cast<double>(engine_() >> 11U) * 0x1p-52 - 1.0;
    }
  }

  // Uniform on 0, ..., count - 1.
  Index below(Index count) { return std::uniform_int_distribution<Index>(0, count - 1)(engine_); }

  double normal() { return normal_(engine_); }

  double chi_squared(double degrees) {
    return std::chi_squared_distribution<double>(degrees)(engine_);
  }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

}  // namespace loadstone
