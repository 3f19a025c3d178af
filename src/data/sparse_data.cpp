#include "data/sparse_data.h"

#include <numeric>

#include "data/sparse_bands.h"
#include "data/sparse_gram.h"
#include "data/sparse_triplets.h"
#include "linalg/packing.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr Index kTaskEntries = Index{1} << 15U;

}  // namespace

SparseData::SparseData(const SparseTable& table, const Scaling& scaling)
    : Data(table, scaling), parts_{table.rows(), table.columns(), scaling.factor, scaling.factor} {
  for (Index j = 0; j < cols(); ++j) parts_.offset[j] *= scaling.center[j].high;
  center_full_columns();
  for (const SparseColumn& column : parts_.columns) entries_ += column.size;
  find_bands();
}

// Correcting for a mean that dwarfs the spread would cancel digits. With a tenth
// of the entries zero the mean is at most three standard deviations, so only
// columns that are fuller than that are centred in a copy.
void SparseData::center_full_columns() {
  for (Index j = 0; j < cols(); ++j) {
    if (10 * parts_.columns[j].size <= 9 * rows() || parts_.offset[j] == 0.0) continue;
    if (all_rows_.empty()) {
      all_rows_.resize(rows());
      std::iota(all_rows_.begin(), all_rows_.end(), 0);
    }
    std::vector<double>& values = centered_columns_.emplace_back(rows());
    copy(Operand(*this).column_block({j, 1}), View(values.data(), rows(), 1));
    parts_.columns[j] = {all_rows_.data(), values.data(), rows()};
    parts_.factor[j] = 1.0;
    parts_.offset[j] = 0.0;
  }
}

void SparseData::find_bands() {
  constexpr Index kCachedRows = 16384;
  constexpr Index kLeastRun = 96;
  const Index wanted = std::min(ceil_div(rows(), kCachedRows), entries_ / (kLeastRun * cols()));
  bands_ = entries_ < kTaskEntries ? 1 : round_up(std::max<Index>(wanted, 1), 2);
  band_rows_ = ceil_div(rows(), bands_);
  band_starts_.resize((bands_ + 1) * cols());
  parallel_pieces({0, cols()}, 1024, [&](Range piece) {
    for (Index j = piece.first; j < piece.end(); ++j) {
      for (Index b = 1; b <= bands_; ++b) {
        const Index above = parts_.columns[j].rank_of(std::min(b * band_rows_, rows()));
        band_starts_[b * cols() + j] = static_cast<std::uint32_t>(above);
      }
    }
  });
}

SparseBand SparseData::band(Index position, Range columns) const {
  const std::uint32_t* const begin = &band_starts_[position * cols() + columns.first];
  return {&parts_.columns[columns.first], begin, begin + cols(), columns.size};
}

// X V = S (diag(factor) V) - 1 (offset'V)
void SparseData::scatter(const Block& in, const Block& scaled, const Block& out) const {
  BlockSum start{};
  for (Index j = 0; j < cols(); ++j) {
    BlockSum row;
    std::copy_n(in.row(j), kBlockWidth, row.begin());
#pragma GCC unroll 8
    for (Index b = 0; b < kBlockWidth; ++b) {
      start[b] -= parts_.offset[j] * row[b];
      row[b] *= parts_.factor[j];
    }
    std::copy_n(row.begin(), kBlockWidth, scaled.row(j));
  }
  parallel_for(bands_, [&](Index b) {
    const Range mine = Range{0, rows()}.piece(b, band_rows_);
    for (Index i = mine.first; i < mine.end(); ++i)
      std::copy_n(start.begin(), kBlockWidth, out.row(i));
    const SparseBand entries = band(b, {0, cols()});
    kernels().sparse_scatter(&entries, scaled.row(0), out.row(0));
  });
}

// X'T = diag(factor) (S'T) - offset (1'T)
void SparseData::gather(const Block& in, const Block& out) const {
  const BlockSum totals = sum_rows(in.row(0), rows());
  const Index tasks = std::clamp<Index>(entries_ / kTaskEntries, 1, 32);
  parallel_pieces({0, cols()}, ceil_div(cols(), tasks), [&](Range columns) {
    std::fill_n(out.row(columns.first), columns.size * kBlockWidth, 0.0);
    for (Index b = 0; b < bands_; ++b) {
      const SparseBand entries = band(b, columns);
      kernels().sparse_gather(&entries, in.row(0), out.row(columns.first));
    }
    for (Index j = columns.first; j < columns.end(); ++j) {
      const double factor = parts_.factor[j];
      const double offset = parts_.offset[j];
      double* const row = out.row(j);
      for (Index b = 0; b < kBlockWidth; ++b) row[b] = row[b] * factor - offset * totals[b];
    }
  });
}

void SparseData::multiply_block(Side side, const Block& in, const Block& scratch,
                                const Block& out) const {
  if (side == Side::kTall) {
    scatter(in, scratch, out);
  } else {
    gather(in, out);
  }
}

void SparseData::multiply(Side side, const Operand& w, const View& out) const {
  const Block in(w.rows());
  const Block product(out.rows);
  for_each_piece({0, w.cols()}, kBlockWidth, [&](Range columns) {
    in.assign(w.column_block(columns));
    multiply_block(side, in, in, product);
    copy(product.columns(columns.size), out.column_block(columns));
  });
}

bool SparseData::bands_pay(Side side) const {
  return SparseBands::pays(entries_, parts_.height(side), parts_.height(other(side)));
}

NormalProduct SparseData::normal_product(Side side, Index width) const {
  if (width == kPairWidth) {
    const auto triplets = std::make_shared<SparseTriplets>(parts_, side, entries_);
    return [triplets](const View& in, const View& out) { triplets->multiply_normal(in, out); };
  }
  const Index order = parts_.height(other(side));
  if (bands_pay(side)) {
    const auto bands = std::make_shared<const SparseBands>(parts_, side);
    return through_blocks(
        order, [bands](const Block& in, const Block& out) { bands->multiply_normal(in, out); });
  }
  const auto middle = std::make_shared<const Block>(parts_.height(side));
  return through_blocks(order, [this, side, middle](const Block& in, const Block& out) {
    multiply_block(side, in, out, *middle);
    multiply_block(other(side), *middle, *middle, out);
  });
}

double SparseData::gram(Side side, const View& out) const {
  const bool sparse = sparse_gram_cost(side) < Data::costs(side).gram;
  return sparse ? sparse_gram(parts_, side, out) : Data::gram(side, out);
}

std::vector<double> SparseData::row_squares() const {
  const std::vector<double>& offset = parts_.offset;
  std::vector<double> squares(
      rows(), std::inner_product(offset.begin(), offset.end(), offset.begin(), 0.0));
  parallel_for(bands_, [&](Index b) {
    const SparseBand entries = band(b, {0, cols()});
    for (Index j = 0; j < cols(); ++j) {
      const SparseColumn column = entries.columns[j];
      for (Index e = entries.begin[j]; e < entries.end[j]; ++e) {
        const double value = column.values[e] * parts_.factor[j];
        squares[static_cast<Index>(column.rows[e])] += value * (value - 2.0 * offset[j]);
      }
    }
  });
  return squares;
}

// Each row of A adds the products of its pairs of entries.
double SparseData::sparse_gram_cost(Side side) const {
  const auto entries = static_cast<double>(entries_);
  const auto order = static_cast<double>(oriented(side).cols());
  const double pairs = 0.5 * entries * entries / static_cast<double>(oriented(side).rows());
  return 0.45 * pairs + 12.0 * entries + 3.0 * order * order;
}

Costs SparseData::costs(Side side) const {
  const auto entries = static_cast<double>(entries_);
  const auto sides = static_cast<double>(rows() + cols());
  return {entries, (bands_pay(side) ? 1.2 : 1.8) * entries + 12.0 * sides,
          1.2 * entries + 1.5 * sides, std::min(sparse_gram_cost(side), Data::costs(side).gram)};
}

}  // namespace loadstone
