#pragma once

#include "data/table.h"

namespace loadstone {

// Compressed sparse columns.
class SparseStorage final : public Storage {
 public:
  // Fails unless the row numbers of each column increase and are in range.
  SparseStorage(Index rows, std::vector<SparseColumn> columns);

  Index lines() const override { return columns_.size(); }
  Index line_length() const override { return rows_; }
  const double* read(Index line, Range positions, double* scratch) const override;
  void gather(Index line, const Index* positions, Index count, double* out) const override;
  void scan(const Table& table, bool first, std::vector<Scan>& scans) const override;
  std::vector<std::vector<Index>> gaps(const Table& table) const override;
  std::unique_ptr<Data> data(const Table& table, Scaling scaling) const override;

 private:
  Index rows_;
  std::vector<SparseColumn> columns_;
};

}  // namespace loadstone
