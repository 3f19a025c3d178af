#pragma once

#include "kernel/kernels.h"
#include "kernel/simd.h"

// Kernels for data whose entries each have a centre, a factor or a weight of their own.
namespace loadstone::simd {

// out[i] = (values[i] - high[i] - low[i]) factors[i]
template <Index Lanes>
struct CenterEach {
  template <class V>
  static LOADSTONE_INLINE void step(Index i, const double* values, Centering by, double* out) {
    V value;
    V high;
    V low;
    V factor;
    load(value, values + i);
    load(high, by.high + i);
    load(low, by.low + i);
    load(factor, by.factors + i);
    store((value - high - low) * factor, out + i);
  }

  static LOADSTONE_INLINE void run(const double* values, const Centering* by, Index count,
                                   double* out) {
    for_each_vector<CenterEach, Lanes>(count, values, *by, out);
  }
};

// out[i] = segment[i], capped at plus and minus `limit`, times weights[i]. Null weights are ones.
template <Index Lanes>
struct CapAndWeigh {
  template <class V>
  static LOADSTONE_INLINE void step(Index i, Segment s, double limit, const double* weights,
                                    double* out) {
    V value;
    load(value, s.values + i);
    value = (value - s.shift) * s.factor - s.offset;
    const V cap = V{} + limit;
    value = value > cap ? cap : value;
    value = value < -cap ? -cap : value;
    if (weights != nullptr) {
      V weight;
      load(weight, weights + i);
      value *= weight;
    }
    store(value, out + i);
  }

  static LOADSTONE_INLINE void run(const Segment* segment, double limit, const double* weights,
                                   Index count, double* out) {
    for_each_vector<CapAndWeigh, Lanes>(count, *segment, limit, weights, out);
  }
};

// linear[i] += weight d[i] and square[i] += weight d[i]^2
template <Index Lanes>
struct AddPowers {
  template <class V>
  static LOADSTONE_INLINE void step(Index i, const double* values, double weight, double* linear,
                                    double* square) {
    V d;
    V sum;
    load(d, values + i);
    load(sum, linear + i);
    store(sum + d * weight, linear + i);
    load(sum, square + i);
    store(sum + d * weight * d, square + i);
  }

  static LOADSTONE_INLINE void run(const double* values, double weight, Index count, double* linear,
                                   double* square) {
    for_each_vector<AddPowers, Lanes>(count, values, weight, linear, square);
  }
};

}  // namespace loadstone::simd
