#pragma once

#include "kernel/kernels.h"
#include "kernel/simd.h"

// Sparse products with a block: kBlockWidth vectors stored row by row, so that each
// entry of the data meets one cache line of the block.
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

// Calls visit(row, value, parity) on the entries of column j in a band. They lie
// apart from the next column's, so those are fetched at the same pace.
template <class Visit>
LOADSTONE_INLINE void for_each_entry(const SparseBand& band, Index j, Visit& visit) {
  const SparseColumn column = band.columns[j];
  const Index ahead = std::min(j + 3, band.cols - 1);
  const SparseColumn next = band.columns[ahead];
  const Index end = band.end[j];
  Index e = band.begin[j];
  for (Index fetched = band.begin[ahead];; fetched = std::min(fetched + 8, next.size), e += 8) {
    __builtin_prefetch(next.rows + fetched);
    __builtin_prefetch(next.values + fetched);
    if (e + 8 > end) break;
    LOADSTONE_UNROLL
    for (Index i = 0; i < 8; ++i)
      visit(static_cast<Index>(column.rows[e + i]), column.values[e + i], i % 2);
  }
  for (; e < end; ++e) visit(static_cast<Index>(column.rows[e]), column.values[e], 0);
}

template <class Visit>
LOADSTONE_INLINE void for_each_entry(const PackedBand& band, Index j, Visit& visit) {
  const Index end = band.starts[j + 1];
  Index e = band.starts[j];
  for (; e + 2 <= end; e += 2) {
    visit(band.rows[e], band.values[e], 0);
    visit(band.rows[e + 1], band.values[e + 1], 1);
  }
  if (e < end) visit(band.rows[e], band.values[e], 0);
}

// out[i, ] += x_ij in[j, ] for each entry of a band.
template <Index Lanes>
struct SparseScatter {
  double* out;
  BlockRow<Lanes> weights;

  LOADSTONE_INLINE void operator()(Index row, double value, Index /*parity*/) const {
    BlockRow<Lanes> sum;
    sum.read(out + row * kBlockWidth);
    sum.add(weights, value);
    sum.write(out + row * kBlockWidth);
  }

  template <class Band>
  // NOLINTNEXTLINE(readability-non-const-parameter): the visitor writes through `out`.
  static LOADSTONE_INLINE void run(const Band* source, const double* in, double* out) {
    const Band band = *source;
    for (Index j = 0; j < band.cols; ++j) {
      SparseScatter column{};
      column.out = out;
      column.weights.read(in + j * kBlockWidth);
      for_each_entry(band, j, column);
    }
  }
};

// out[j, ] += x_ij in[i, ] for each entry of a band.
template <Index Lanes>
struct SparseGather {
  const double* in;
  BlockRow<Lanes> sums[2];

  LOADSTONE_INLINE void operator()(Index row, double value, Index parity) {
    BlockRow<Lanes> entries;
    entries.read(in + row * kBlockWidth);
    sums[parity].add(entries, value);
  }

  template <class Band>
  static LOADSTONE_INLINE void run(const Band* source, const double* in, double* out) {
    const Band band = *source;
    for (Index j = 0; j < band.cols; ++j) {
      SparseGather column{in, {}};
      column.sums[0].read(out + j * kBlockWidth);
      for_each_entry(band, j, column);
      column.sums[0].add(column.sums[1], 1.0);
      column.sums[0].write(out + j * kBlockWidth);
    }
  }
};

}  // namespace loadstone::simd
