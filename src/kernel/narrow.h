#pragma once

#include <type_traits>

#include "kernel/tile.h"

// Products of kNarrowGroup columns of data with a few vectors. The data are shifted in registers
// and never packed. The first reading of a group fetches the next one at the same pace.
namespace loadstone::simd {

// Calls Kernel::strip<Width>() on strips of the vectors that fill the registers or finish them.
template <class Kernel, Index Width, class... Args>
LOADSTONE_INLINE void for_each_strip(Index first, Index width, Args... args) {
  for (; first + Width <= width; first += Width) Kernel::template strip<Width>(first, args...);
  if constexpr (Width > 1) for_each_strip<Kernel, Width / 2>(first, width, args...);
}

// out[i, b] += sum_j (x_ij - shift_j) weights[j, b]
template <Index Lanes>
struct NarrowScatter {
  template <class V, Index Vectors, Index Width>
  static LOADSTONE_INLINE void step(const ColumnGroup& group, Index i, const double* weights,
                                    double* out, Index stride) {
    constexpr Index kLanes = std::is_same_v<V, double> ? 1 : Lanes;
    V sum[Width][Vectors];
    LOADSTONE_UNROLL
    for (Index b = 0; b < Width; ++b) {
      LOADSTONE_UNROLL
      for (Index v = 0; v < Vectors; ++v) load(sum[b][v], out + b * stride + i + v * kLanes);
    }
#pragma GCC unroll 1
    for (Index j = 0; j < kNarrowGroup; ++j, weights += kNarrowWidth) {
      V x[Vectors];
      LOADSTONE_UNROLL
      for (Index v = 0; v < Vectors; ++v) {
        if (v * kLanes % 8 == 0) __builtin_prefetch(group.next[j].values + i + v * kLanes);
        load(x[v], group.segments[j].values + i + v * kLanes);
        x[v] -= group.segments[j].shift;
      }
      LOADSTONE_UNROLL
      for (Index b = 0; b < Width; ++b) {
        LOADSTONE_UNROLL
        for (Index v = 0; v < Vectors; ++v) sum[b][v] += x[v] * weights[b];
      }
    }
    LOADSTONE_UNROLL
    for (Index b = 0; b < Width; ++b) {
      LOADSTONE_UNROLL
      for (Index v = 0; v < Vectors; ++v) store(sum[b][v], out + b * stride + i + v * kLanes);
    }
  }

  template <Index Width>
  static LOADSTONE_INLINE void strip(Index first, ColumnGroup group, const double* weights,
                                     double* out, Index stride) {
    weights += first;
    out += first * stride;
    Index i = 0;
    for (; i + kTileVectors * Lanes <= group.rows; i += kTileVectors * Lanes)
      step<Vector<Lanes>, kTileVectors, Width>(group, i, weights, out, stride);
    for (; i + Lanes <= group.rows; i += Lanes)
      step<Vector<Lanes>, 1, Width>(group, i, weights, out, stride);
    for (; i < group.rows; ++i) step<double, 1, Width>(group, i, weights, out, stride);
  }

  static LOADSTONE_INLINE void run(const ColumnGroup* group, Index width, const double* weights,
                                   double* out, Index stride) {
    for_each_strip<NarrowScatter, tile_cols(Lanes)>(0, width, *group, weights, out, stride);
  }
};

// sums[j, b] = sum_i (x_ij - shift_j) in[i, b]. The columns of `in` start on cache lines and
// are padded with zeros to fill them.
template <Index Lanes>
struct NarrowGather {
  static constexpr Index kColumns = 3;

  template <Index Width>
  static LOADSTONE_INLINE void add(const Vector<Lanes> (&x)[kColumns], const double* in,
                                   Index stride, Vector<Lanes> (&sum)[kColumns][Width]) {
    LOADSTONE_UNROLL
    for (Index b = 0; b < Width; ++b) {
      // Without `volatile`, GCC loads the factor again for each product.
      const Vector<Lanes> factor =
          *reinterpret_cast<const volatile Vector<Lanes>*>(in + b * stride);
      LOADSTONE_UNROLL
      for (Index j = 0; j < kColumns; ++j) sum[j][b] += x[j] * factor;
    }
  }

  template <Index Width>
  static LOADSTONE_INLINE void strip(Index first, ColumnGroup group, const double* in, Index stride,
                                     double* sums) {
    in += first * stride;
    for (Index column = 0; column < kNarrowGroup; column += kColumns) {
      const Segment* const own = group.segments + column;
      // Fetching a whole group ahead would push `in` out of the first cache.
      const Segment* const next = column + kColumns < kNarrowGroup ? own + kColumns : group.next;
      Vector<Lanes> sum[kColumns][Width] = {};
      Vector<Lanes> x[kColumns];
      Index i = 0;
      for (; i + Lanes <= group.rows; i += Lanes) {
        LOADSTONE_UNROLL
        for (Index j = 0; j < kColumns; ++j) {
          __builtin_prefetch(next[j].values + i);
          load(x[j], own[j].values + i);
          x[j] -= own[j].shift;
        }
        add(x, in + i, stride, sum);
      }
      if (i < group.rows) {
        LOADSTONE_UNROLL
        for (Index j = 0; j < kColumns; ++j) {
          double last[Lanes] = {};
          for (Index r = i; r < group.rows; ++r) last[r - i] = own[j].values[r] - own[j].shift;
          load(x[j], last);
        }
        add(x, in + i, stride, sum);
      }
      LOADSTONE_UNROLL
      for (Index j = 0; j < kColumns; ++j) {
        LOADSTONE_UNROLL
        for (Index b = 0; b < Width; ++b)
          sums[(column + j) * kNarrowWidth + first + b] = sum_lanes(sum[j][b]);
      }
    }
  }

  static LOADSTONE_INLINE void run(const ColumnGroup* group, Index width, const double* in,
                                   Index stride, double* sums) {
    for_each_strip<NarrowGather, tile_cols(Lanes)>(0, width, *group, in, stride, sums);
  }
};

}  // namespace loadstone::simd
