#pragma once

#include <cstdint>
#include <mutex>

#include "data/sparse_bands.h"

namespace loadstone {

class SparseData final : public Data {
 public:
  // The table's positions must increase.
  SparseData(const Table& table, Scaling scaling, const std::vector<SparseColumn>& stored);

  void multiply(Side side, const Operand& w, const View& out) const override;
  NormalProduct normal_product(Side side, Index width) const override;
  double gram(Side side, const View& out) const override;
  std::vector<double> row_squares(Side side) const override;
  Costs costs(Side side) const override;

 private:
  // Rows, columns and sides below are those of the stored matrix M.
  Index height() const { return parts_.height(Side::kTall); }
  Index width() const { return parts_.height(Side::kWide); }
  Range band_rows(Index band) const { return Range{0, height()}.piece(band, band_rows_); }
  void find_bands();
  // Calls visit(entries, first column) on the parts of a band.
  template <class Visit>
  void for_each_part(Index band, Range columns, const Visit& visit) const;
  // out = A in, which overwrites `in`.
  void multiply_block(Side side, const Block& in, const Block& out) const;
  void scatter(const Block& in, const Block& out) const;
  void gather(const Block& in, const Block& out) const;
  std::shared_ptr<const SparseBands> packed() const;
  bool bands_pay(Side side) const;
  double sparse_gram_cost(Side side) const;

  SparseParts parts_;
  // Rows are cut into bands, whose part of a block stays in a cache. Entry
  // b * width + j is the number of entries of column j above band b.
  Index band_rows_ = 0;
  Index bands_ = 0;
  std::vector<std::uint32_t> band_starts_;
  // The copy that an iteration made, which then serves the scores and the residuals too.
  mutable std::mutex packing_;
  mutable std::shared_ptr<const SparseBands> packed_;
};

}  // namespace loadstone
