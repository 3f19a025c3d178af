#include "data/sparse_bands.h"

#include <numeric>
#include <utility>

#include "linalg/packing.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// Bands are as short as the first cache needs, or as tall as it takes to fill their runs.
constexpr Index kShortBand = 576;
constexpr Index kTallBand = 4096;
constexpr Index kLeastRun = 8;

Index band_height(Index entries, Index height, Index order) {
  return std::max(kShortBand, ceil_div(kLeastRun * order * height, entries));
}

// Each slab clears and adds an image of its own, which takes entries to repay.
Index slabs_for(Index entries, Index height, Index order) {
  const Index bands = ceil_div(height, band_height(entries, height, order));
  Index slabs = 2;
  while (slabs < 32 && 2 * slabs <= std::min(entries / (48 * order), 2 * bands)) slabs *= 2;
  return slabs;
}

// The columns that have entries. Sorted by length, their loops end where the processor expects;
// sorted only within a window, they still meet the vectors in a near cache.
std::vector<PackedRun> sorted_runs(const std::uint32_t* sizes, Index order) {
  constexpr Index kWindow = 4096;
  constexpr std::uint32_t kLong = 255;
  std::vector<PackedRun> runs(order - static_cast<Index>(std::count(sizes, sizes + order, 0U)));
  Index placed = 0;
  for_each_piece({0, order}, kWindow, [&](Range window) {
    std::array<Index, kLong + 1> next{};
    for (Index j = window.first; j < window.end(); ++j) ++next[std::min(sizes[j], kLong)];
    for (Index size = 1; size <= kLong; ++size) placed += std::exchange(next[size], placed);
    for (Index j = window.first; j < window.end(); ++j) {
      if (sizes[j] > 0)
        runs[next[std::min(sizes[j], kLong)]++] = {static_cast<std::uint32_t>(j), sizes[j]};
    }
  });
  return runs;
}

}  // namespace

bool SparseBands::pays(Index entries, Index height, Index order) {
  if (entries < Index{1} << 19U || entries < 2 * kLeastRun * order) return false;
  const Index rows = band_height(entries, height, order);
  return rows <= kTallBand && std::min(rows * order, entries) <= UINT32_MAX;
}

SparseBands::SparseBands(const SparseParts& parts, Side side)
    : side_(side),
      u_(parts.u(side)),
      w_(parts.w(side)),
      slabs_(slabs_for(parts.entries(), u_.size(), w_.size())),
      bands_(round_up(ceil_div(u_.size(), band_height(parts.entries(), u_.size(), w_.size())),
                      slabs_)),
      band_height_(ceil_div(u_.size(), bands_)),
      runs_(bands_),
      starts_(bands_ + 1) {
  const std::unique_ptr<std::uint32_t[]> table(new std::uint32_t[bands_ * w_.size()]);
  count_entries(parts, table.get());
  lay_out(table.get());
  const Index size = starts_.back() + PackedBand::kAhead;
  offsets_.reset(new std::uint16_t[size]);
  values_ = std::make_unique<const Buffer>(size);
  prepare_pages(values_->data(), size);
  fill_entries(parts, table.get());
}

// Threads share out the stored columns, so that each is read once and in order.
void SparseBands::count_entries(const SparseParts& parts, std::uint32_t* table) const {
  const Index order = w_.size();
  const auto column_of = [&](Index j, EntryBuffer& buffer) {
    return parts.keeps_pattern() ? parts.columns()[j]
                                 : parts.column(j, {0, parts.height(Side::kTall)}, buffer);
  };
  if (side_ == Side::kWide) {
    parallel_for(bands_, [&](Index band) {
      EntryBuffer buffer;
      std::uint32_t* const counts = table + band * order;
      std::fill_n(counts, order, 0U);
      for (Index j = band_rows(band).first; j < band_rows(band).end(); ++j) {
        const SparseColumn column = column_of(j, buffer);
        for (Index e = 0; e < column.size; ++e) ++counts[column.rows[e]];
      }
    });
    return;
  }
  parallel_pieces({0, order}, 32, [&](Range stored) {
    EntryBuffer buffer;
    for (Index j = stored.first; j < stored.end(); ++j) {
      const SparseColumn column = column_of(j, buffer);
      for (Index band = 0, e = 0; band < bands_; ++band) {
        const Index first = e;
        const auto end = static_cast<int>(band_rows(band).end());
        while (e + 8 <= column.size && column.rows[e + 7] < end) e += 8;
        while (e < column.size && column.rows[e] < end) ++e;
        table[band * order + j] = static_cast<std::uint32_t>(e - first);
      }
    }
  });
}

void SparseBands::lay_out(std::uint32_t* table) {
  parallel_for(bands_, [&](Index band) {
    std::uint32_t* const mine = table + band * w_.size();
    runs_[band] = sorted_runs(mine, w_.size());
    std::uint32_t position = 0;
    for (const PackedRun run : runs_[band]) {
      mine[run.column] = position;
      position += run.size;
    }
    starts_[band + 1] = position;
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

void SparseBands::fill_entries(const SparseParts& parts, std::uint32_t* table) {
  const Index order = w_.size();
  std::uint16_t* const offsets = offsets_.get();
  double* const values = values_->data();
  if (side_ == Side::kWide) {
    parallel_for(bands_, [&](Index band) {
      std::uint32_t* const next = table + band * order;
      const Index start = starts_[band];
      parts.for_each_entry(side_, band_rows(band), [&](Index row, Index column, double value) {
        const Index position = start + next[column]++;
        offsets[position] = static_cast<std::uint16_t>(row * kBlockWidth);
        values[position] = value;
      });
    });
    return;
  }
  const double* const by_row = parts.row_factor().empty() ? nullptr : parts.row_factor().data();
  parallel_pieces({0, order}, 32, [&](Range stored) {
    EntryBuffer buffer;
    for (Index j = stored.first; j < stored.end(); ++j) {
      const SparseColumn column = parts.column(j, {0, u_.size()}, buffer);
      const double factor = parts.factor()[j];
      for (Index band = 0, e = 0; e < column.size; ++band) {
        const Range rows = band_rows(band);
        const Index following =
            starts_[band] + table[band * order + std::min(j + 1, stored.end() - 1)];
        for (Index ahead = 0; ahead < 24; ahead += 8)
          __builtin_prefetch(values + following + ahead, 1);
        __builtin_prefetch(offsets + following, 1);
        for (Index position = starts_[band] + table[band * order + j];
             e < column.size && static_cast<Index>(column.rows[e]) < rows.end(); ++position, ++e) {
          const auto row = static_cast<Index>(column.rows[e]);
          offsets[position] = static_cast<std::uint16_t>((row - rows.first) * kBlockWidth);
          values[position] = column.values[e] * (by_row == nullptr ? factor : factor * by_row[row]);
        }
      }
    }
  });
}

PackedBand SparseBands::entries(Index band) const {
  return {runs_[band].data(), runs_[band].size(), offsets_.get() + starts_[band],
          values_->data() + starts_[band]};
}

// A band's rows of S V - u (w'V).
void SparseBands::scatter(Index band, const Block& in, const BlockSum& along_w,
                          const Block& out) const {
  const Range rows = band_rows(band);
  for (Index i = 0; i < rows.size; ++i) {
    const double weight = -u_[rows.first + i];
    for (Index b = 0; b < kBlockWidth; ++b) out.row(i)[b] = weight * along_w[b];
  }
  const PackedBand packed = entries(band);
  kernels().packed_scatter(&packed, in.row(0), out.row(0));
}

// out = S'T - w (u'T), where produce(band, block) writes a band's rows of T.
template <class Produce>
void SparseBands::gather(const SlabSum& sum, const Block& out, const Produce& produce) const {
  const Block along_u(bands_);
  const Range all{0, w_.size()};
  parallel_pieces(all, 2048, [&](Range rows) {
    std::fill_n(out.row(rows.first), rows.size * kBlockWidth, 0.0);
  });
  sum.add_to(out.view(), bands_, [&](Range slab, const View& partial) {
    const Block middle(band_height_);
    for (Index band = slab.first; band < slab.end(); ++band) {
      checkpoint();
      const Range rows = band_rows(band);
      produce(band, middle);
      const BlockSum total = sum_rows(middle.row(0), rows.size, u_.data() + rows.first);
      std::copy(total.begin(), total.end(), along_u.row(band));
      const PackedBand packed = entries(band);
      kernels().packed_gather(&packed, middle.row(0), partial.data);
    }
  });
  const BlockSum total = sum_rows(along_u.row(0), bands_);
  parallel_pieces(all, 2048, [&](Range rows) {
    kernels().subtract_outer(out.row(rows.first), kBlockWidth, kBlockWidth, rows.size, total.data(),
                             &w_[rows.first]);
  });
}

void SparseBands::multiply_normal(const Block& in, const SlabSum& sum, const Block& out) const {
  const BlockSum along_w = sum_rows(in.row(0), w_.size(), w_.data());
  gather(sum, out, [&](Index band, const Block& middle) { scatter(band, in, along_w, middle); });
}

void SparseBands::multiply(const Operand& w, const View& out) const {
  const Block in(w_.size());
  for_each_piece({0, w.cols()}, kBlockWidth, [&](Range columns) {
    in.assign(w.column_block(columns));
    const BlockSum along_w = sum_rows(in.row(0), w_.size(), w_.data());
    parallel_for(bands_, [&](Index band) {
      const Range rows = band_rows(band);
      const Block product(rows.size);
      scatter(band, in, along_w, product);
      copy(product.columns(columns.size), out.block(rows, columns));
    });
  });
}

void SparseBands::multiply_transposed(const Operand& t, const View& out) const {
  const SlabSum sum = make_sum();
  const Block product(w_.size());
  for_each_piece({0, t.cols()}, kBlockWidth, [&](Range columns) {
    gather(sum, product, [&](Index band, const Block& middle) {
      middle.assign(t.block(band_rows(band), columns));
    });
    copy(product.columns(columns.size), out.column_block(columns));
  });
}

void SparseBands::add_row_squares(double* sums) const {
  parallel_for(bands_, [&](Index band) {
    const PackedBand packed = entries(band);
    const Index first = band_rows(band).first;
    Index e = 0;
    for (const PackedRun run : runs_[band]) {
      const double twice = 2.0 * w_[run.column];
      for (const Index end = e + run.size; e < end; ++e) {
        const Index i = first + packed.offsets[e] / kBlockWidth;
        sums[i] += packed.values[e] * (packed.values[e] - u_[i] * twice);
      }
    }
  });
}

}  // namespace loadstone
