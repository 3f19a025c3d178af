#pragma once

#include <cstdint>
#include <optional>

#include "data/data.h"

namespace loadstone {

// X = S diag(factor) - 1 offset', with S sparse: centring is a correction of rank one.
struct SparseParts {
  Index rows;
  std::vector<SparseColumn> columns;
  std::vector<double> factor;
  std::vector<double> offset;
};

class SparseData final : public Data {
 public:
  SparseData(const SparseTable& table, const Scaling& scaling);

  void multiply(Side side, const Operand& w, const View& out) const override;
  void multiply_normal(Side side, const Block& in, const Block& out) const override;
  double gram(Side side, const View& out) const override;
  std::vector<double> row_squares() const override;
  Costs costs(Side side) const override;

 private:
  void center_full_columns();
  void find_bands();
  SparseBand band(Index position, Range cols) const;
  // out = A in
  void multiply_block(Side side, const Block& in, const Block& out) const;
  void scatter(const Block& in, const Block& out) const;
  void gather(const Block& in, const Block& out) const;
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
  // Scratch that is kept to spare its page faults: one view serves one thread.
  mutable std::optional<Block> middle_;
  mutable std::optional<Block> scaled_;
};

}  // namespace loadstone
