#pragma once

#include "data/block_cache.h"
#include "data/measured_storage.h"

namespace loadstone {

// A matrix that can only be had a block at a time. The part of a table that lies in one block is a
// table in memory, so a pass runs on the dense or sparse products.
class BlockStorage final : public MeasuredStorage {
 public:
  // The longest side for which a cross-product (256 MB) is held to save passes.
  static constexpr Index kMaxOrder = 5792;

  // `members` are the rows or columns of the whole that `part` has.
  using Visit = std::function<void(const Table& part, const std::vector<Index>& members)>;

  BlockStorage(const BlockLayout& layout, ReadBlock reader)
      : layout_(layout), cache_(layout, std::move(reader)) {}

  Index lines() const override { return layout_.lines; }
  Index line_length() const override { return layout_.line_length; }
  const double* read(Index line, Range positions, double* scratch) const override;
  void gather(Index line, const Index* positions, Index count, double* out) const override;
  std::vector<std::vector<Index>> gaps(const Table& table) const override;
  std::unique_ptr<Data> data(const Table& table, Scaling scaling) const override;

  // Whether a block is some of the table's observations, or else some of its variables.
  bool cuts_rows(const Table& table) const { return layout_.cuts_lines == table.is_transposed(); }
  Index blocks() const { return layout_.count(); }
  void pass(const Table& table, const Visit& visit) const;

 private:
  Measures measure(const Table& table) const override;

  BlockLayout layout_;
  mutable BlockCache cache_;
};

}  // namespace loadstone
