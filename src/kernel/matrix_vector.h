#pragma once

#include "kernel/kernels.h"
#include "kernel/simd.h"

// Matrix-vector kernels on column-major A. Each works on a group of columns at
// a time, so that the vector is loaded once for the group.
namespace loadstone::simd {

// out = A' x
template <Index Lanes>
struct Project {
  template <Index Group>
  static LOADSTONE_INLINE void add(const double* a, Index stride, const double* x,
                                   Vector<Lanes> (&sums)[Group]) {
    Vector<Lanes> xi;
    load(xi, x);
    LOADSTONE_UNROLL
    for (Index j = 0; j < Group; ++j) {
      Vector<Lanes> aij;
      load(aij, a + j * stride);
      sums[j] += aij * xi;
    }
  }

  template <Index Group>
  static LOADSTONE_INLINE void group(const double* a, Index stride, Index rows, const double* x,
                                     double* out) {
    Vector<Lanes> sum[2][Group] = {};
    Index i = 0;
    for (; i + 2 * Lanes <= rows; i += 2 * Lanes) {
      add(a + i, stride, x + i, sum[0]);
      add(a + i + Lanes, stride, x + i + Lanes, sum[1]);
    }
    if (i + Lanes <= rows) {
      add(a + i, stride, x + i, sum[0]);
      i += Lanes;
    }
    double total[Group];
    LOADSTONE_UNROLL
    for (Index j = 0; j < Group; ++j) total[j] = sum_lanes(sum[0][j] + sum[1][j]);
    for (; i < rows; ++i) {
      LOADSTONE_UNROLL
      for (Index j = 0; j < Group; ++j) total[j] += a[j * stride + i] * x[i];
    }
    LOADSTONE_UNROLL
    for (Index j = 0; j < Group; ++j) out[j] = total[j];
  }

  static LOADSTONE_INLINE void run(const double* a, Index stride, Index rows, Index cols,
                                   const double* x, double* out) {
    Index j = 0;
    for (; j + kColumnGroup <= cols; j += kColumnGroup) {
      group<kColumnGroup>(a + j * stride, stride, rows, x, out + j);
    }
    for (; j < cols; ++j) group<1>(a + j * stride, stride, rows, x, out + j);
  }
};

// y -= A x
template <Index Lanes>
struct SubtractProduct {
  template <class V, Index Group>
  static LOADSTONE_INLINE void step(const double* a, Index stride, const double (&x)[Group],
                                    double* y) {
    V yi;
    load(yi, y);
    LOADSTONE_UNROLL
    for (Index j = 0; j < Group; ++j) {
      V aij;
      load(aij, a + j * stride);
      yi -= aij * x[j];
    }
    store(yi, y);
  }

  template <Index Group>
  static LOADSTONE_INLINE void group(const double* a, Index stride, Index rows, const double* x,
                                     double* y) {
    double held[Group];
    LOADSTONE_UNROLL
    for (Index j = 0; j < Group; ++j) held[j] = x[j];
    Index i = 0;
    for (; i + Lanes <= rows; i += Lanes) step<Vector<Lanes>>(a + i, stride, held, y + i);
    for (; i < rows; ++i) step<double>(a + i, stride, held, y + i);
  }

  static LOADSTONE_INLINE void run(const double* a, Index stride, Index rows, Index cols,
                                   const double* x, double* y) {
    Index j = 0;
    for (; j + kColumnGroup <= cols; j += kColumnGroup) {
      group<kColumnGroup>(a + j * stride, stride, rows, x + j, y);
    }
    for (; j < cols; ++j) group<1>(a + j * stride, stride, rows, x + j, y);
  }
};

// A -= x y'
template <Index Lanes>
struct SubtractOuter {
  static LOADSTONE_INLINE void run(double* a, Index stride, Index rows, Index cols, const double* x,
                                   const double* y) {
    for (Index j = 0; j < cols; ++j) {
      SubtractProduct<Lanes>::template group<1>(x, 0, rows, y + j, a + j * stride);
    }
  }
};

// y += S x, where S is the part of a symmetric matrix that is stored in the given columns of its
// lower triangle. Each entry is read once and used twice. The order and both ends of the range are
// multiples of kMaxLanes, and entries just above the diagonal are finite.
template <Index Lanes>
struct AddSymmetricProduct {
  static constexpr Index kGroup = std::max(Lanes, kColumnGroup);

  static LOADSTONE_INLINE void run(const double* a, Index stride, Index order, Range columns,
                                   const double* x, double* y) {
    // Read from kMaxLanes - j on, this is one from lane j on.
    static constexpr double kStep[2 * kMaxLanes] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    for (Index first = columns.first; first < columns.end(); first += kGroup) {
      const double* const group = a + first * stride;
      Vector<Lanes> sum[kGroup] = {};
      double held[kGroup];
      LOADSTONE_UNROLL
      for (Index j = 0; j < kGroup; ++j) held[j] = x[first + j];
      Vector<Lanes> xi;
      Vector<Lanes> yi;
      Vector<Lanes> aij;
      for (Index i = first; i < first + kGroup; i += Lanes) {
        load(xi, x + i);
        load(yi, y + i);
        LOADSTONE_UNROLL
        for (Index j = 0; j < kGroup; ++j) {
          Vector<Lanes> on_or_below;
          Vector<Lanes> below;
          load(on_or_below, kStep + kMaxLanes + (i - first) - j);
          load(below, kStep + kMaxLanes + (i - first) - j - 1);
          load(aij, group + j * stride + i);
          sum[j] += aij * on_or_below * xi;
          yi += aij * below * held[j];
        }
        store(yi, y + i);
      }
      for (Index i = first + kGroup; i < order; i += Lanes) {
        load(xi, x + i);
        load(yi, y + i);
        LOADSTONE_UNROLL
        for (Index j = 0; j < kGroup; ++j) {
          load(aij, group + j * stride + i);
          sum[j] += aij * xi;
          yi += aij * held[j];
        }
        store(yi, y + i);
      }
      LOADSTONE_UNROLL
      for (Index j = 0; j < kGroup; ++j) y[first + j] += sum_lanes(sum[j]);
    }
  }
};

// (x, y) = (c x + s y, c y - s x)
template <Index Lanes>
struct Rotate {
  template <class V>
  static LOADSTONE_INLINE void step(double* x, double* y, double cosine, double sine) {
    V xi;
    V yi;
    load(xi, x);
    load(yi, y);
    store(xi * cosine + yi * sine, x);
    store(yi * cosine - xi * sine, y);
  }

  static LOADSTONE_INLINE void run(double* x, double* y, Index count, double cosine, double sine) {
    Index i = 0;
    for (; i + Lanes <= count; i += Lanes) step<Vector<Lanes>>(x + i, y + i, cosine, sine);
    for (; i < count; ++i) step<double>(x + i, y + i, cosine, sine);
  }
};

template <Index Lanes>
struct SumPlane {
  template <class V>
  static LOADSTONE_INLINE void step(const double* x, const double* y, V (&sums)[5]) {
    V xi;
    V yi;
    load(xi, x);
    load(yi, y);
    const V u = xi * xi - yi * yi;
    const V v = (xi + xi) * yi;
    sums[0] += u;
    sums[1] += v;
    sums[2] += u * u;
    sums[3] += v * v;
    sums[4] += u * v;
  }

  static LOADSTONE_INLINE void run(const double* x, const double* y, Index count, PlaneSums* out) {
    Vector<Lanes> wide[5] = {};
    Index i = 0;
    for (; i + Lanes <= count; i += Lanes) step(x + i, y + i, wide);
    double sums[5];
    LOADSTONE_UNROLL
    for (Index s = 0; s < 5; ++s) sums[s] = sum_lanes(wide[s]);
    for (; i < count; ++i) step(x + i, y + i, sums);
    *out = {sums[0], sums[1], sums[2], sums[3], sums[4]};
  }
};

}  // namespace loadstone::simd
