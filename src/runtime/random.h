#pragma once

#include <array>
#include <cstdint>

#include "runtime/index.h"

namespace loadstone {

// Random numbers for any thread, without touching R's generator. Start vectors
// and probes use a fixed seed; resampling uses one that R has drawn. The standard
// library's distributions differ between compilers, so none is used.
class PrivateRandom {
 public:
  // Consecutive seeds give unrelated streams.
  explicit PrivateRandom(std::uint64_t seed);

  // 64 random bits: xoshiro256++ (Blackman and Vigna, 2021).
  std::uint64_t bits() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = rotate_left(a + d, 23) + a;
    const std::uint64_t shifted = b << 17U;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = rotate_left(d, 45);
    return result;
  }

  // Uniform on (0, 1), without either end.
  double uniform() { return (static_cast<double>(bits() >> 12U) + 0.5) * 0x1p-52; }

  // Uniform on (-1, 1).
  void fill(double* values, Index count) {
    for (Index i = 0; i < count; ++i) values[i] = 2.0 * uniform() - 1.0;
  }

  // Uniform on 0, ..., count - 1, for a positive count: the high half of a 32-bit draw times the
  // count, rejecting the 2^32 mod count draws that would bias it (Lemire, 2019).
  Index below(Index count) {
    if (count > UINT32_MAX) return below_large(count);
    const auto range = static_cast<std::uint32_t>(count);
    while (true) {
      const std::uint64_t product = (bits() >> 32U) * range;
      const auto low = static_cast<std::uint32_t>(product);
      if (low >= range || low >= (0U - range) % range) return static_cast<Index>(product >> 32U);
    }
  }

  double normal();

  // For any positive number of degrees of freedom.
  double chi_squared(double degrees);

 private:
  static std::uint64_t rotate_left(std::uint64_t x, unsigned by) {
    return (x << by) | (x >> (64U - by));
  }

  Index below_large(std::uint64_t count);

  std::array<std::uint64_t, 4> state_{};
};

}  // namespace loadstone
