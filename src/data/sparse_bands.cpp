#include "data/sparse_bands.h"

#include <numeric>

#include "linalg/product.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr Index kBandHeight = 1792;

Index band_count(Index height, Index order) {
  const Index bands = ceil_div(height, kBandHeight);
  return round_up(bands, slab_count(std::max<Index>(bands, 2), 1, kBlockWidth, order));
}

}  // namespace

bool SparseBands::pays(Index entries, Index height, Index order) {
  constexpr Index kLeastRun = 8;
  return entries >= Index{1} << 19U && entries <= std::numeric_limits<std::uint32_t>::max() &&
         entries >= kLeastRun * order * band_count(height, order);
}

SparseBands::SparseBands(const SparseParts& parts, Side side)
    : u_(parts.u(side)),
      w_(parts.w(side)),
      bands_(band_count(u_.size(), w_.size())),
      band_height_(ceil_div(u_.size(), bands_)),
      starts_(bands_ * w_.size() + 1) {
  count_entries(parts, side);
  rows_.reset(new std::uint16_t[starts_.back()]);
  values_ = std::make_unique<const Buffer>(starts_.back());
  prepare_pages(values_->data(), starts_.back());
  fill_entries(parts, side);
}

// Threads share out the stored columns, so that each is read once and in order.
void SparseBands::count_entries(const SparseParts& parts, Side side) {
  const Index order = w_.size();
  const Range all{0, parts.height(Side::kTall)};
  const auto count = [&](Range stored) {
    EntryBuffer buffer;
    for (Index j = stored.first; j < stored.end(); ++j) {
      const SparseColumn column =
          parts.keeps_pattern() ? parts.columns()[j] : parts.column(j, all, buffer);
      if (side == Side::kTall) {
        for (Index band = 0, above = 0; band < bands_; ++band) {
          const Index next = column.rank_of(band_rows(band).end());
          starts_[band * order + j + 1] = static_cast<std::uint32_t>(next - above);
          above = next;
        }
      } else {
        std::uint32_t* const counts = &starts_[j / band_height_ * order + 1];
        for (Index e = 0; e < column.size; ++e) ++counts[column.rows[e]];
      }
    }
  };
  parallel_pieces({0, parts.columns().size()}, side == Side::kTall ? 256 : band_height_, count);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

void SparseBands::fill_entries(const SparseParts& parts, Side side) {
  const Index order = w_.size();
  std::uint16_t* const rows = rows_.get();
  double* const values = values_->data();
  if (side == Side::kWide) {
    parallel_for(bands_, [&](Index band) {
      std::vector<std::uint32_t> next(&starts_[band * order], &starts_[(band + 1) * order]);
      parts.for_each_entry(side, band_rows(band), [&](Index row, Index column, double value) {
        rows[next[column]] = static_cast<std::uint16_t>(row);
        values[next[column]++] = value;
      });
    });
    return;
  }
  const std::vector<double>& by_row = parts.row_factor();
  parallel_pieces({0, order}, 256, [&](Range stored) {
    EntryBuffer buffer;
    for (Index j = stored.first; j < stored.end(); ++j) {
      const SparseColumn column = parts.column(j, {0, u_.size()}, buffer);
      const double factor = parts.factor()[j];
      for (Index band = 0, e = 0; band < bands_; ++band) {
        const Index end = starts_[band * order + j + 1];
        for (Index position = starts_[band * order + j]; position < end; ++position, ++e) {
          const auto row = static_cast<Index>(column.rows[e]);
          rows[position] = static_cast<std::uint16_t>(row - band * band_height_);
          values[position] = column.values[e] * (by_row.empty() ? factor : factor * by_row[row]);
        }
      }
    }
  });
}

// T = S V - u (w'V) and A'T = S'T - w (u'T), a band at a time.
void SparseBands::multiply_normal(const Block& in, const Block& out) const {
  const Kernels& simd = kernels();
  const Index order = w_.size();
  const BlockSum along_w = sum_rows(in.row(0), order, w_.data());
  out.view().fill(0.0);
  const Block along_u(bands_);
  sum_over_slabs(bands_, 1, out.view(), [&](Range slab, const View& partial) {
    const Block middle(band_height_);
    for (Index band = slab.first; band < slab.end(); ++band) {
      checkpoint();
      const Range rows = band_rows(band);
      const double* const u = u_.data() + rows.first;
      const PackedBand entries{rows_.get(), values_->data(), &starts_[band * order], order};
      middle.view().fill(0.0);
      simd.subtract_outer(middle.row(0), kBlockWidth, kBlockWidth, rows.size, along_w.data(), u);
      simd.packed_scatter(&entries, in.row(0), middle.row(0));
      std::copy_n(sum_rows(middle.row(0), rows.size, u).begin(), kBlockWidth, along_u.row(band));
      simd.packed_gather(&entries, middle.row(0), partial.data);
    }
  });
  const BlockSum total = sum_rows(along_u.row(0), bands_);
  simd.subtract_outer(out.row(0), kBlockWidth, kBlockWidth, order, total.data(), w_.data());
}

}  // namespace loadstone
