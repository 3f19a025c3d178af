#pragma once

#include <cstdint>

#include "data/sparse_parts.h"

namespace loadstone {

// A copy of a sparse A, at 10 bytes an entry, in bands of rows that are short
// enough for their part of A V to stay in a near cache. It makes A'A V half as
// fast again, which an iteration repays within a few steps.
class SparseBands {
 public:
  SparseBands(const SparseParts& parts, Side side);

  // Whether a band would hold enough entries of each column to gain anything.
  static bool pays(Index entries, Index height, Index order);

  void multiply_normal(const Block& in, const Block& out) const;

 private:
  Range band_rows(Index band) const { return Range{0, u_.size()}.piece(band, band_height_); }
  void count_entries(const SparseParts& parts, Side side);
  void fill_entries(const SparseParts& parts, Side side);

  std::vector<double> u_;
  std::vector<double> w_;
  Index bands_;
  Index band_height_;
  std::vector<std::uint32_t> starts_;  // of each column of each band, and the end
  std::unique_ptr<std::uint16_t[]> rows_;
  std::unique_ptr<const Buffer> values_;
};

}  // namespace loadstone
