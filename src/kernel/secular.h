#pragma once

#include "kernel/kernels.h"
#include "kernel/simd.h"

// The loops of the secular equation, all bound by division. A root is held as origin + offset,
// so that its distance from the pole at the origin keeps every digit.
namespace loadstone::simd {

// The sums of weight / (pole - root) and of weight / (pole - root)^2.
template <Index Lanes>
struct SumPoles {
  template <class V>
  static LOADSTONE_INLINE void step(const double* poles, const double* weights, Root root, V& value,
                                    V& slope) {
    V pole;
    V weight;
    load(pole, poles);
    load(weight, weights);
    const V inverse = 1.0 / ((pole - root.origin) - root.offset);
    const V term = weight * inverse;
    value += term;
    slope += term * inverse;
  }

  static LOADSTONE_INLINE void run(const double* poles, const double* weights, Index count,
                                   Root root, PoleSums* out) {
    Vector<Lanes> values{};
    Vector<Lanes> slopes{};
    Index i = 0;
    for (; i + Lanes <= count; i += Lanes) step(poles + i, weights + i, root, values, slopes);
    PoleSums sums{sum_lanes(values), sum_lanes(slopes)};
    for (; i < count; ++i) step(poles + i, weights + i, root, sums.value, sums.slope);
    *out = sums;
  }
};

// products[i] *= (poles[i] - root) / (poles[i] - pole)
template <Index Lanes>
struct MultiplyRatios {
  template <class V>
  static LOADSTONE_INLINE void step(const double* poles, Root root, double pole, double* products) {
    V own;
    V product;
    load(own, poles);
    load(product, products);
    store(product * (((own - root.origin) - root.offset) / (own - pole)), products);
  }

  static LOADSTONE_INLINE void run(const double* poles, Index count, Root root, double pole,
                                   double* products) {
    Index i = 0;
    for (; i + Lanes <= count; i += Lanes) step<Vector<Lanes>>(poles + i, root, pole, products + i);
    for (; i < count; ++i) step<double>(poles + i, root, pole, products + i);
  }
};

// out[i] = weights[i] / (poles[i] - root)
template <Index Lanes>
struct DivideByGaps {
  template <class V>
  static LOADSTONE_INLINE void step(const double* poles, const double* weights, Root root,
                                    double* out) {
    V pole;
    V weight;
    load(pole, poles);
    load(weight, weights);
    store(weight / ((pole - root.origin) - root.offset), out);
  }

  static LOADSTONE_INLINE void run(const double* poles, const double* weights, Index count,
                                   Root root, double* out) {
    Index i = 0;
    for (; i + Lanes <= count; i += Lanes)
      step<Vector<Lanes>>(poles + i, weights + i, root, out + i);
    for (; i < count; ++i) step<double>(poles + i, weights + i, root, out + i);
  }
};

}  // namespace loadstone::simd
