#pragma once

#include "kernel/kernels.h"
#include "kernel/simd.h"

// Products with a block: kBlockWidth vectors stored row by row, so that each
// entry of the data meets one cache line of the block. The data are not packed.
namespace loadstone::simd {

// One row of a block, in registers.
template <Index Lanes>
struct BlockRow {
  static constexpr Index kVectors = kBlockWidth / Lanes;
  Vector<Lanes> part[kVectors];

  LOADSTONE_INLINE void read(const double* from) {
    LOADSTONE_UNROLL
    for (Index v = 0; v < kVectors; ++v) load(part[v], from + v * Lanes);
  }

  LOADSTONE_INLINE void write(double* to) const {
    LOADSTONE_UNROLL
    for (Index v = 0; v < kVectors; ++v) store(part[v], to + v * Lanes);
  }

  template <class Factor>
  LOADSTONE_INLINE void add(const BlockRow& row, const Factor& factor) {
    LOADSTONE_UNROLL
    for (Index v = 0; v < kVectors; ++v) part[v] += row.part[v] * factor;
  }
};

// kColumnGroup segments that are read side by side, while the next are fetched.
template <Index Lanes>
struct ColumnGroup {
  const double* values[kColumnGroup];
  Vector<Lanes> shift[kColumnGroup];
  const Segment* next;

  LOADSTONE_INLINE ColumnGroup(const Segment* segments, const Segment* next_) : next(next_) {
    LOADSTONE_UNROLL
    for (Index j = 0; j < kColumnGroup; ++j) {
      values[j] = segments[j].values;
      shift[j] = Vector<Lanes>{} + segments[j].shift;
    }
  }

  LOADSTONE_INLINE void prefetch(Index row) const {
    LOADSTONE_UNROLL
    for (Index j = 0; j < kColumnGroup; ++j) __builtin_prefetch(next[j].values + row);
  }
};

// out[i, ] += sum_j (x_ij - shift_j) in[j, ]
template <Index Lanes>
struct DenseScatter {
  static LOADSTONE_INLINE void run(const Segment* segments, const Segment* next, Index rows,
                                   const double* in, double* out) {
    const ColumnGroup<Lanes> group(segments, next);
    BlockRow<Lanes> weights[kColumnGroup];
    LOADSTONE_UNROLL
    for (Index j = 0; j < kColumnGroup; ++j) weights[j].read(in + j * kBlockWidth);
    for (Index i = 0; i < rows; ++i) {
      if (i % 8 == 0) group.prefetch(i);
      BlockRow<Lanes> sum;
      sum.read(out + i * kBlockWidth);
      LOADSTONE_UNROLL
      for (Index j = 0; j < kColumnGroup; ++j)
        sum.add(weights[j], group.values[j][i] - group.shift[j]);
      sum.write(out + i * kBlockWidth);
    }
  }
};

// out[j, ] = sum_i (x_ij - shift_j) in[i, ]
template <Index Lanes>
struct DenseGather {
  static LOADSTONE_INLINE void run(const Segment* segments, const Segment* next, Index rows,
                                   const double* in, double* out) {
    const ColumnGroup<Lanes> group(segments, next);
    BlockRow<Lanes> sums[kColumnGroup] = {};
    for (Index i = 0; i < rows; ++i) {
      if (i % 8 == 0) group.prefetch(i);
      BlockRow<Lanes> row;
      row.read(in + i * kBlockWidth);
      LOADSTONE_UNROLL
      for (Index j = 0; j < kColumnGroup; ++j)
        sums[j].add(row, group.values[j][i] - group.shift[j]);
    }
    LOADSTONE_UNROLL
    for (Index j = 0; j < kColumnGroup; ++j) sums[j].write(out + j * kBlockWidth);
  }
};

// The entries of one column in a band of rows lie apart from the next column's.
LOADSTONE_INLINE void prefetch_run(const SparseBand& band, Index column) {
  constexpr Index kMostEntries = 256;
  if (column >= band.cols) return;
  const SparseColumn& source = band.columns[column];
  const Index first = band.begin[column];
  const Index last = std::min<Index>(band.end[column], first + kMostEntries);
  for (Index e = first; e < last; e += 16) {
    __builtin_prefetch(source.rows + e);
    __builtin_prefetch(source.values + e);
    __builtin_prefetch(source.values + std::min(e + 8, last));
  }
}

constexpr Index kRunsAhead = 2;

// out[i, ] += x_ij in[j, ] for each entry of a band.
template <Index Lanes>
struct SparseScatter {
  static LOADSTONE_INLINE void run(const SparseBand* source, const double* in, double* out) {
    const SparseBand band = *source;
    for (Index j = 0; j < band.cols; ++j) {
      prefetch_run(band, j + kRunsAhead);
      const SparseColumn column = band.columns[j];
      BlockRow<Lanes> weights;
      weights.read(in + j * kBlockWidth);
      const Index end = band.end[j];
      for (Index e = band.begin[j]; e < end; ++e) {
        double* const target = out + static_cast<Index>(column.rows[e]) * kBlockWidth;
        const double value = column.values[e];
        BlockRow<Lanes> sum;
        sum.read(target);
        sum.add(weights, value);
        sum.write(target);
      }
    }
  }
};

// out[j, ] += x_ij in[i, ] for each entry of a band.
template <Index Lanes>
struct SparseGather {
  static LOADSTONE_INLINE void run(const SparseBand* source, const double* in, double* out) {
    const SparseBand band = *source;
    for (Index j = 0; j < band.cols; ++j) {
      prefetch_run(band, j + kRunsAhead);
      const SparseColumn column = band.columns[j];
      BlockRow<Lanes> sums[2] = {};
      BlockRow<Lanes> row;
      const Index end = band.end[j];
      Index e = band.begin[j];
      for (; e + 2 <= end; e += 2) {
        LOADSTONE_UNROLL
        for (Index half = 0; half < 2; ++half) {
          row.read(in + static_cast<Index>(column.rows[e + half]) * kBlockWidth);
          sums[half].add(row, column.values[e + half]);
        }
      }
      if (e < end) {
        row.read(in + static_cast<Index>(column.rows[e]) * kBlockWidth);
        sums[0].add(row, column.values[e]);
      }
      sums[0].add(sums[1], 1.0);
      row.read(out + j * kBlockWidth);
      row.add(sums[0], 1.0);
      row.write(out + j * kBlockWidth);
    }
  }
};

}  // namespace loadstone::simd
