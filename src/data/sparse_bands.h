#pragma once

#include <cstdint>

#include "data/sparse_parts.h"
#include "linalg/product.h"

namespace loadstone {

// A copy of a sparse A, at about 10.5 bytes an entry, in bands of rows that are short enough for
// their part of A V to stay in the first cache. It makes A'A V twice as fast, which an iteration
// repays within a few steps.
class SparseBands {
 public:
  SparseBands(const SparseParts& parts, Side side);

  // Whether a band would hold enough entries of each column to gain anything.
  static bool pays(Index entries, Index height, Index order);

  Side side() const { return side_; }

  // The memory in which threads add up a product with A'.
  SlabSum make_sum() const { return {slabs_, kBlockWidth, w_.size()}; }

  // out = A'A in
  void multiply_normal(const Block& in, const SlabSum& sum, const Block& out) const;
  // out = A W and out = A'T
  void multiply(const Operand& w, const View& out) const;
  void multiply_transposed(const Operand& t, const View& out) const;
  // Adds sum_j s_ij (s_ij - 2 u_i w_j) to each sums[i].
  void add_row_squares(double* sums) const;

 private:
  Range band_rows(Index band) const { return Range{0, u_.size()}.piece(band, band_height_); }
  PackedBand entries(Index band) const;
  // `table` has a number for each column of each band: first its entries, then where they start.
  void count_entries(const SparseParts& parts, std::uint32_t* table) const;
  void lay_out(std::uint32_t* table);
  void fill_entries(const SparseParts& parts, std::uint32_t* table);
  void scatter(Index band, const Block& in, const BlockSum& along_w, const Block& out) const;
  template <class Produce>
  void gather(const SlabSum& sum, const Block& out, const Produce& produce) const;

  Side side_;
  std::vector<double> u_;
  std::vector<double> w_;
  Index slabs_;
  Index bands_;
  Index band_height_;
  std::vector<std::vector<PackedRun>> runs_;  // of each band
  std::vector<Index> starts_;                 // of each band's entries, and their end
  std::unique_ptr<std::uint16_t[]> offsets_;
  std::unique_ptr<const Buffer> values_;
};

}  // namespace loadstone
