#pragma once

#include <cstdint>

#include "data/sparse_parts.h"

namespace loadstone {

class SparseData final : public Data {
 public:
  SparseData(const SparseTable& table, const Scaling& scaling);

  void multiply(Side side, const Operand& w, const View& out) const override;
  NormalProduct normal_product(Side side, Index width) const override;
  double gram(Side side, const View& out) const override;
  std::vector<double> row_squares() const override;
  Costs costs(Side side) const override;

 private:
  void center_full_columns();
  void find_bands();
  SparseBand band(Index position, Range columns) const;
  // out = A in. `scratch` has a row for each column of X, and may be `in`.
  void multiply_block(Side side, const Block& in, const Block& scratch, const Block& out) const;
  void scatter(const Block& in, const Block& scaled, const Block& out) const;
  void gather(const Block& in, const Block& out) const;
  bool bands_pay(Side side) const;
  double sparse_gram_cost(Side side) const;

  SparseParts parts_;
  Index entries_ = 0;
  std::vector<int> all_rows_;
  std::vector<std::vector<double>> centered_columns_;
  // Rows are cut into bands, whose part of a block stays in a cache. Entry
  // b * cols + j is the number of entries of column j above band b.
  Index band_rows_ = 0;
  Index bands_ = 0;
  std::vector<std::uint32_t> band_starts_;
};

}  // namespace loadstone
