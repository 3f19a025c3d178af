#pragma once

#include "kernel/kernels.h"
#include "kernel/simd.h"

namespace loadstone::simd {

// 12 accumulators fill 16 registers with their operands. AVX-512 and ARM have 32, and room for 24.
#ifdef __aarch64__
constexpr Index tile_cols(Index /*lanes*/) { return 8; }
#else
constexpr Index tile_cols(Index lanes) { return lanes == 8 ? 8 : 4; }
#endif

// C (=, +=, -=) sum over k of a_k b_k', held in registers throughout. The a_k
// are kTileVectors * Lanes apart and the b_k are `b_step` apart.
template <Index Lanes, Index Vectors>
struct Tile {
  static LOADSTONE_INLINE void run(Index depth, const double* a, const double* b, Index b_step,
                                   Update update, double* c, Index c_stride) {
    constexpr Index kCols = tile_cols(Lanes);
    Vector<Lanes> sum[kCols][Vectors];
    LOADSTONE_UNROLL
    for (Index j = 0; j < kCols; ++j) {
      LOADSTONE_UNROLL
      for (Index v = 0; v < Vectors; ++v) {
        sum[j][v] = Vector<Lanes>{};
        __builtin_prefetch(c + j * c_stride + v * Lanes, 1);
      }
    }
// Unrolled, the ARM tile would no longer fit the registers with Clang.
#ifndef __aarch64__
#pragma GCC unroll 4
#endif
    for (Index k = 0; k < depth; ++k, a += kTileVectors * Lanes, b += b_step) {
      Vector<Lanes> column[Vectors];
      LOADSTONE_UNROLL
      for (Index v = 0; v < Vectors; ++v) load(column[v], a + v * Lanes);
      LOADSTONE_UNROLL
      for (Index j = 0; j < kCols; ++j) {
        LOADSTONE_UNROLL
        for (Index v = 0; v < Vectors; ++v) sum[j][v] += column[v] * b[j];
      }
    }
    const double sign = update == Update::kSubtract ? -1.0 : 1.0;
    LOADSTONE_UNROLL
    for (Index j = 0; j < kCols; ++j) {
      LOADSTONE_UNROLL
      for (Index v = 0; v < Vectors; ++v) {
        double* const target = c + j * c_stride + v * Lanes;
        Vector<Lanes> value{};
        if (update != Update::kAssign) load(value, target);
        value += sum[j][v] * sign;
        store(value, target);
      }
    }
  }
};

}  // namespace loadstone::simd
