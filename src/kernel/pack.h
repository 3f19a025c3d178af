#pragma once

#include "kernel/kernels.h"
#include "kernel/simd.h"

// The kernels that read raw data. They centre and scale as they go.
namespace loadstone::simd {

// Deals a segment out to slivers of `width` entries that lie `stride` apart,
// and pads the last with zeros.
template <Index Lanes>
struct PackAlong {
  static LOADSTONE_INLINE void run(const Segment* segment, Index count, Index width, Index stride,
                                   double* out) {
    const Segment s = *segment;
    Index i = 0;
    for (; i + width <= count; i += width, out += stride) {
      for (Index j = 0; j < width; j += Lanes) {
        Vector<Lanes> value;
        load(value, s.values + i + j);
        value = (value - s.shift) * s.factor - s.offset;
        store(value, out + j);
      }
    }
    if (i == count) return;
    for (Index j = 0; j < width; ++j) {
      out[j] = i + j < count ? s[i + j] : 0.0;
    }
  }
};

// Interleaves `Lanes` segments: out[k * width + lane] is entry k of segment `lane`.
// The `next` segments are fetched meanwhile.
template <Index Lanes>
struct PackAcross {
  static LOADSTONE_INLINE void run(const Segment* segments, const Segment* next, Index depth,
                                   Index width, double* out) {
    const double* values[Lanes];
    Vector<Lanes> shift{};
    Vector<Lanes> factor{};
    Vector<Lanes> offset{};
    LOADSTONE_UNROLL
    for (Index lane = 0; lane < Lanes; ++lane) {
      values[lane] = segments[lane].values;
      shift[lane] = segments[lane].shift;
      factor[lane] = segments[lane].factor;
      offset[lane] = segments[lane].offset;
    }
    for (Index k = 0; k < depth; ++k) {
      if (k % 8 < Lanes) __builtin_prefetch(next[k % 8].values + k);
      Vector<Lanes> row{};
      LOADSTONE_UNROLL
      for (Index lane = 0; lane < Lanes; ++lane) row[lane] = values[lane][k];
      row = (row - shift) * factor - offset;
      store(row, out + k * width);
    }
  }
};

// Adds to the power sums of d = (value - shift) * factor. Null weights are ones.
template <Index Lanes>
struct AddPowerSums {
  static LOADSTONE_INLINE void run(const Segment* segment, const double* weights, Index count,
                                   PowerSums* sums) {
    constexpr Index kChains = 4;
    const Segment s = *segment;
    Vector<Lanes> linear[kChains] = {};
    Vector<Lanes> square[kChains] = {};
    Index i = 0;
    for (; i + kChains * Lanes <= count; i += kChains * Lanes) {
      LOADSTONE_UNROLL
      for (Index chain = 0; chain < kChains; ++chain) {
        Vector<Lanes> d;
        load(d, s.values + i + chain * Lanes);
        d = (d - s.shift) * s.factor;
        Vector<Lanes> weighted = d;
        if (weights != nullptr) {
          load(weighted, weights + i + chain * Lanes);
          weighted *= d;
        }
        linear[chain] += weighted;
        square[chain] += weighted * d;
      }
    }
    PowerSums total{sum_lanes((linear[0] + linear[1]) + (linear[2] + linear[3])),
                    sum_lanes((square[0] + square[1]) + (square[2] + square[3]))};
    for (; i < count; ++i) {
      const double d = (s.values[i] - s.shift) * s.factor;
      const double weighted = weights == nullptr ? d : weights[i] * d;
      total.linear += weighted;
      total.square += weighted * d;
    }
    sums->linear += total.linear;
    sums->square += total.square;
  }
};

// Adds the square of each entry to its own sum, and fetches the `next` entries meanwhile.
template <Index Lanes>
struct AddSquares {
  template <class V>
  static LOADSTONE_INLINE void step(const Segment& s, Index i, double* sums) {
    V value;
    V sum;
    load(value, s.values + i);
    load(sum, sums + i);
    value = (value - s.shift) * s.factor - s.offset;
    store(sum + value * value, sums + i);
  }

  static LOADSTONE_INLINE void run(const Segment* segment, const double* next, Index count,
                                   double* sums) {
    const Segment s = *segment;
    Index i = 0;
    for (; i + Lanes <= count; i += Lanes) {
      __builtin_prefetch(next + i, 0, 2);
      step<Vector<Lanes>>(s, i, sums);
    }
    for (; i < count; ++i) step<double>(s, i, sums);
  }
};

}  // namespace loadstone::simd
