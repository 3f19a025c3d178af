#pragma once

#include "data/table.h"

namespace loadstone {

// Room for the entries of a line that cannot be used as they are stored.
struct EntryBuffer {
  std::vector<int> rows;
  std::vector<double> values;

  void reserve(Index count) {
    if (count < rows.size()) return;
    rows.resize(count + 1);
    values.resize(count + 1);
  }
};

// The stored entries of a table's lines, at the table's own positions and with its fill.
class SparseLines {
 public:
  SparseLines(const Table& table, const std::vector<SparseColumn>& stored);

  // Whether the table takes some position twice, which the rest cannot express.
  bool repeats() const { return repeats_; }
  bool is_as_stored() const { return places_.empty() && !table_.is_filled(); }
  bool keeps_all_entries() const { return places_.empty(); }
  const std::vector<SparseColumn>& stored() const { return lines_; }

  // How many stored entries of a line come before a position. The table's
  // positions must increase.
  Index rank_of(Index line, Index position) const;

  // Writes those of some stored entries that the table uses, and returns their number.
  Index extract(Index line, Range entries, int* rows, double* values) const;

  SparseColumn whole(Index line, EntryBuffer& buffer) const;

 private:
  Table table_;
  std::vector<SparseColumn> lines_;
  std::vector<int> places_;  // of each stored position in the table, or -1; empty if the same
  bool repeats_ = false;
};

}  // namespace loadstone
