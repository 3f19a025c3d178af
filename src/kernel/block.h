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

  LOADSTONE_INLINE void set_sum(const BlockRow& a, const BlockRow& b) {
    LOADSTONE_UNROLL
    for (Index v = 0; v < kVectors; ++v) part[v] = a.part[v] + b.part[v];
  }

  LOADSTONE_INLINE void multiply(const BlockRow& row) {
    LOADSTONE_UNROLL
    for (Index v = 0; v < kVectors; ++v) part[v] *= row.part[v];
  }

  template <class Factor>
  LOADSTONE_INLINE void add(const BlockRow& row, const Factor& factor) {
    LOADSTONE_UNROLL
    for (Index v = 0; v < kVectors; ++v) part[v] += row.part[v] * factor;
  }
};

// A visitor takes a column in three steps: open(column), then
// add(offset of the entry's row, value, turn) for each entry, and close(column).

// The entries of a column lie apart from the next column's, so those are fetched at the same pace.
template <class Visit>
LOADSTONE_INLINE void for_each_entry(const SparseBand& band, Visit& visit) {
  for (Index j = 0; j < band.cols; ++j) {
    const SparseColumn column = band.columns[j];
    const Index ahead = std::min(j + 3, band.cols - 1);
    const SparseColumn next = band.columns[ahead];
    const Index end = band.end[j];
    Index e = band.begin[j];
    visit.open(j);
    for (Index fetched = band.begin[ahead];; fetched = std::min(fetched + 8, next.size), e += 8) {
      __builtin_prefetch(next.rows + fetched);
      __builtin_prefetch(next.values + fetched);
      if (e + 8 > end) break;
      LOADSTONE_UNROLL
      for (Index i = 0; i < 8; ++i)
        visit.add(static_cast<Index>(column.rows[e + i]) * kBlockWidth, column.values[e + i], i);
    }
    for (; e < end; ++e)
      visit.add(static_cast<Index>(column.rows[e]) * kBlockWidth, column.values[e], 0);
    visit.close(j);
  }
}

template <class Visit>
LOADSTONE_INLINE void for_each_entry(const PackedBand& band, Visit& visit) {
  for (Index r = 0, e = 0; r < band.count; ++r) {
    const PackedRun run = band.runs[r];
    const Index end = e + run.size;
    __builtin_prefetch(visit.by_column +
                       band.runs[std::min(r + 6, band.count - 1)].column * kBlockWidth);
    visit.open(run.column);
    for (; e + 4 <= end; e += 4) {
      __builtin_prefetch(band.values + e + PackedBand::kAhead);
      __builtin_prefetch(band.offsets + e + PackedBand::kAhead);
      LOADSTONE_UNROLL
      for (Index i = 0; i < 4; ++i) visit.add(band.offsets[e + i], band.values[e + i], i);
    }
    for (; e < end; ++e) visit.add(band.offsets[e], band.values[e], 1);
    visit.close(run.column);
  }
}

// out[i, ] += x_ij in[j, ] for each entry of a band.
template <Index Lanes>
struct SparseScatter {
  const double* by_column;
  double* by_row;
  BlockRow<Lanes> weights;

  LOADSTONE_INLINE void open(Index j) { weights.read(by_column + j * kBlockWidth); }

  LOADSTONE_INLINE void add(Index offset, double value, Index /*turn*/) const {
    BlockRow<Lanes> sum;
    sum.read(by_row + offset);
    sum.add(weights, value);
    sum.write(by_row + offset);
  }

  LOADSTONE_INLINE void close(Index /*j*/) const {}

  template <class Band>
  // NOLINTNEXTLINE(readability-non-const-parameter): the visitor writes through `out`.
  static LOADSTONE_INLINE void run(const Band* source, const double* in, double* out) {
    const Band band = *source;
    SparseScatter visit{in, out, {}};
    for_each_entry(band, visit);
  }
};

// out[j, ] += x_ij in[i, ] for each entry of a band.
template <Index Lanes>
struct SparseGather {
  // Several sums in flight hide the latency of an addition.
  static constexpr Index kChains = Lanes == kBlockWidth ? 4 : 2;
  double* by_column;
  const double* by_row;
  BlockRow<Lanes> sums[kChains];

  LOADSTONE_INLINE void open(Index j) {
    sums[0].read(by_column + j * kBlockWidth);
    LOADSTONE_UNROLL
    for (Index chain = 1; chain < kChains; ++chain) sums[chain] = {};
  }

  LOADSTONE_INLINE void add(Index offset, double value, Index turn) {
    BlockRow<Lanes> entries;
    entries.read(by_row + offset);
    sums[turn % kChains].add(entries, value);
  }

  LOADSTONE_INLINE void close(Index j) {
    LOADSTONE_UNROLL
    for (Index chain = 1; chain < kChains; ++chain) sums[0].add(sums[chain], 1.0);
    sums[0].write(by_column + j * kBlockWidth);
  }

  template <class Band>
  // NOLINTNEXTLINE(readability-non-const-parameter): the visitor writes through `out`.
  static LOADSTONE_INLINE void run(const Band* source, const double* in, double* out) {
    const Band band = *source;
    SparseGather visit{out, in, {}};
    for_each_entry(band, visit);
  }
};

}  // namespace loadstone::simd
