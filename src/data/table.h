#pragma once

#include <vector>

#include "kernel/kernels.h"

namespace loadstone {

// A read-only view of the caller's raw numbers.
class Table {
 public:
  virtual ~Table() = default;
  virtual Index rows() const = 0;
  virtual Index cols() const = 0;

  // Part of a column as doubles: in place if it is stored so, else in `scratch`.
  virtual const double* read(Index column, Range rows, double* scratch) const = 0;

  // The entries of a column in the given rows.
  virtual void gather(Index column, const Index* rows, Index count, double* out) const;

  // The entries of a column that take up memory. All others are zero.
  virtual Index stored_count(Index /*column*/) const { return rows(); }
  virtual const double* read_stored(Index column, Range entries, double* scratch) const {
    return read(column, entries, scratch);
  }
};

// A matrix or a data frame, of doubles and integers in any mixture.
class DenseTable final : public Table {
 public:
  // One of the two is set. The least integer is a missing value.
  struct Column {
    const double* reals;
    const int* integers;
  };

  DenseTable(Index rows, std::vector<Column> columns);
  DenseTable(const double* matrix, Index rows, Index cols);

  Index rows() const override { return rows_; }
  Index cols() const override { return columns_.size(); }
  const double* read(Index column, Range rows, double* scratch) const override;
  void gather(Index column, const Index* rows, Index count, double* out) const override;

 private:
  Index rows_;
  std::vector<Column> columns_;
};

// Compressed sparse columns.
class SparseTable final : public Table {
 public:
  using Column = SparseColumn;

  // Fails unless the row numbers of each column increase and are in range.
  SparseTable(Index rows, std::vector<Column> columns);

  const std::vector<Column>& columns() const { return columns_; }

  Index rows() const override { return rows_; }
  Index cols() const override { return columns_.size(); }
  const double* read(Index column, Range rows, double* scratch) const override;
  Index stored_count(Index column) const override { return columns_[column].size; }
  const double* read_stored(Index column, Range entries, double* /*scratch*/) const override {
    return columns_[column].values + entries.first;
  }

 private:
  Index rows_;
  std::vector<Column> columns_;
};

}  // namespace loadstone
