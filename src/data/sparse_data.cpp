#include "data/sparse_data.h"

#include "data/sparse_gram.h"
#include "data/sparse_triplets.h"
#include "linalg/packing.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr Index kSparseTaskEntries = Index{1} << 15U;
// The columns that are edited at once.
constexpr Index kGroup = 8;

// row = row * factor - weight * total
void correct_row(double* row, double factor, double weight, const BlockSum& total) {
#pragma GCC unroll 8
  for (Index b = 0; b < kBlockWidth; ++b) row[b] = row[b] * factor - weight * total[b];
}

void scale_rows(const Block& block, const std::vector<double>& factors) {
  parallel_pieces({0, factors.size()}, kSparseTaskEntries, [&](Range rows) {
    for (Index i = rows.first; i < rows.end(); ++i) correct_row(block.row(i), factors[i], 0.0, {});
  });
}

}  // namespace

SparseData::SparseData(const Table& table, Scaling scaling, const std::vector<SparseColumn>& stored)
    : Data(table, std::move(scaling)), parts_(*this, stored) {
  find_bands();
}

void SparseData::find_bands() {
  constexpr Index kCachedRows = 16384;
  constexpr Index kLeastBandRun = 96;
  const Index entries = parts_.entries();
  const Index wanted =
      std::min(ceil_div(height(), kCachedRows), entries / (kLeastBandRun * width()));
  bands_ = entries < kSparseTaskEntries ? 1 : round_up(std::max<Index>(wanted, 1), 2);
  band_rows_ = ceil_div(height(), bands_);
  band_starts_.resize((bands_ + 1) * width());
  parallel_pieces({0, width()}, 1024, [&](Range piece) {
    for (Index j = piece.first; j < piece.end(); ++j) {
      for (Index b = 0; b < bands_; ++b) {
        const Index above = parts_.rank_of(j, band_rows(b).end());
        band_starts_[(b + 1) * width() + j] = static_cast<std::uint32_t>(above);
      }
    }
  });
}

template <class Visit>
void SparseData::for_each_part(Index band, Range columns, const Visit& visit) const {
  const std::uint32_t* const begin = &band_starts_[band * width()];
  const std::uint32_t* const end = begin + width();
  if (!parts_.is_edited()) {
    const Index j = columns.first;
    visit(SparseBand{&parts_.columns()[j], begin + j, end + j, columns.size}, j);
    return;
  }
  const auto entries = [&](Index j) { return Range{begin[j], end[j] - begin[j]}; };
  EntryBuffer buffer;
  for_each_piece(columns, kGroup, [&](Range group) {
    Index starts[kGroup + 1] = {};
    for (Index g = 0, j = group.first; g < group.size; ++g, ++j)
      starts[g + 1] = starts[g] + parts_.room(j, band_rows(band), entries(j));
    buffer.reserve(starts[group.size]);
    SparseColumn edited[kGroup];
    const std::uint32_t zeros[kGroup] = {};
    std::uint32_t sizes[kGroup];
    for (Index g = 0, j = group.first; g < group.size; ++g, ++j) {
      edited[g] = parts_.column(j, band_rows(band), entries(j), buffer, starts[g]);
      sizes[g] = static_cast<std::uint32_t>(edited[g].size);
    }
    visit(SparseBand{edited, zeros, sizes, group.size}, group.first);
  });
}

// M V = diag(row_factor) E (diag(factor) V) - u (w'V)
void SparseData::scatter(const Block& in, const Block& out) const {
  const BlockSum along_w = sum_rows(in.row(0), width(), parts_.w(Side::kTall).data());
  scale_rows(in, parts_.factor());
  const std::vector<double>& u = parts_.u(Side::kTall);
  const std::vector<double>& row_factor = parts_.row_factor();
  parallel_for(bands_, [&](Index b) {
    const Range mine = band_rows(b);
    std::fill_n(out.row(mine.first), mine.size * kBlockWidth, 0.0);
    for_each_part(b, {0, width()}, [&](const SparseBand& entries, Index first) {
      kernels().sparse_scatter(&entries, in.row(first), out.row(0));
    });
    for (Index i = mine.first; i < mine.end(); ++i)
      correct_row(out.row(i), row_factor.empty() ? 1.0 : row_factor[i], u[i], along_w);
  });
}

// M'T = diag(factor) E'(diag(row_factor) T) - w (u'T)
void SparseData::gather(const Block& in, const Block& out) const {
  const BlockSum along_u = sum_rows(in.row(0), height(), parts_.u(Side::kTall).data());
  scale_rows(in, parts_.row_factor());
  const Index tasks = std::clamp<Index>(parts_.entries() / kSparseTaskEntries, 1, 32);
  parallel_pieces({0, width()}, ceil_div(width(), tasks), [&](Range columns) {
    std::fill_n(out.row(columns.first), columns.size * kBlockWidth, 0.0);
    for (Index b = 0; b < bands_; ++b) {
      for_each_part(b, columns, [&](const SparseBand& entries, Index first) {
        kernels().sparse_gather(&entries, in.row(0), out.row(first));
      });
    }
    for (Index j = columns.first; j < columns.end(); ++j)
      correct_row(out.row(j), parts_.factor()[j], parts_.w(Side::kTall)[j], along_u);
  });
}

void SparseData::multiply_block(Side side, const Block& in, const Block& out) const {
  if (side == Side::kTall) {
    scatter(in, out);
  } else {
    gather(in, out);
  }
}

void SparseData::multiply(Side side, const Operand& w, const View& out) const {
  if (const auto bands = packed()) {
    if (bands->side() == stored(side)) {
      bands->multiply(w, out);
    } else {
      bands->multiply_transposed(w, out);
    }
    return;
  }
  const Block in(w.rows());
  const Block product(out.rows);
  for_each_piece({0, w.cols()}, kBlockWidth, [&](Range columns) {
    in.assign(w.column_block(columns));
    multiply_block(stored(side), in, product);
    copy(product.columns(columns.size), out.column_block(columns));
  });
}

std::shared_ptr<const SparseBands> SparseData::packed() const {
  const std::lock_guard<std::mutex> lock(packing_);
  return packed_;
}

bool SparseData::bands_pay(Side side) const {
  return SparseBands::pays(parts_.entries(), parts_.height(side), parts_.height(other(side)));
}

NormalProduct SparseData::normal_product(Side side, Index width) const {
  side = stored(side);
  if (width == kPairWidth) {
    const auto triplets = std::make_shared<SparseTriplets>(parts_, side, parts_.entries());
    return [triplets](const View& in, const View& out) { triplets->multiply_normal(in, out); };
  }
  const Index order = parts_.height(other(side));
  if (bands_pay(side)) {
    std::shared_ptr<const SparseBands> bands = packed();
    if (!bands || bands->side() != side) bands = std::make_shared<const SparseBands>(parts_, side);
    const std::lock_guard<std::mutex> lock(packing_);
    packed_ = bands;
    return through_blocks(
        order, [bands, sum = std::make_shared<const SlabSum>(bands->make_sum())](
                   const Block& in, const Block& out) { bands->multiply_normal(in, *sum, out); });
  }
  const auto middle = std::make_shared<const Block>(parts_.height(side));
  return through_blocks(order, [this, side, middle](const Block& in, const Block& out) {
    multiply_block(side, in, *middle);
    multiply_block(other(side), *middle, out);
  });
}

double SparseData::gram(Side side, const View& out) const {
  const bool sparse = sparse_gram_cost(stored(side)) < Data::costs(side).gram;
  return sparse ? sparse_gram(parts_, stored(side), out) : Data::gram(side, out);
}

// |s - u_i w|^2 = u_i^2 |w|^2 + sum_j s_j (s_j - 2 u_i w_j)
std::vector<double> SparseData::row_squares(Side side) const {
  side = stored(side);
  const std::vector<double>& u = parts_.u(side);
  const std::vector<double>& w = parts_.w(side);
  Extended length;
  for (const double value : w) length.add(value * value);
  std::vector<double> squares(u.size());
  if (const auto bands = packed(); bands && bands->side() == side) {
    bands->add_row_squares(squares.data());
  } else {
    parallel_pieces({0, u.size()}, side == Side::kTall ? band_rows_ : 256, [&](Range rows) {
      const double* const mine = &u[rows.first];
      double* const sums = &squares[rows.first];
      parts_.for_each_entry(side, rows, [&](Index i, Index j, double value) {
        sums[i] += value * (value - 2.0 * mine[i] * w[j]);
      });
    });
  }
  for (Index i = 0; i < u.size(); ++i) squares[i] += u[i] * u[i] * length.value();
  return squares;
}

// Each row of A adds the products of its pairs of entries.
double SparseData::sparse_gram_cost(Side side) const {
  const auto entries = static_cast<double>(parts_.entries());
  const auto order = static_cast<double>(parts_.height(other(side)));
  const double pairs = 0.5 * entries * entries / static_cast<double>(parts_.height(side));
  return 0.45 * pairs + 12.0 * entries + 3.0 * order * order;
}

Costs SparseData::costs(Side side) const {
  const auto entries = static_cast<double>(parts_.entries());
  const auto sides = static_cast<double>(rows() + cols());
  return {entries, (bands_pay(stored(side)) ? 0.9 : 1.8) * entries + 12.0 * sides,
          1.2 * entries + 1.5 * sides,
          std::min(sparse_gram_cost(stored(side)), Data::costs(side).gram)};
}

}  // namespace loadstone
