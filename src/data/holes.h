#pragma once

#include <memory>

#include "data/table.h"

namespace loadstone {

// Where a table's values are missing, numbered column by column.
struct Holes {
  explicit Holes(const Table& table);

  Index size() const { return rows.size(); }
  Range of_column(Index j) const { return {starts[j], starts[j + 1] - starts[j]}; }

  std::vector<Index> starts;
  std::vector<Index> rows;
};

// For each hole, the weighted mean of the rest of its column. Fails unless each
// column has two values, and at an infinite one.
std::vector<double> mean_fill(const Table& table, const Holes& holes,
                              const std::vector<double>& weights);

// A table with a value in each of its holes, without a copy.
class FilledTable final : public Table {
 public:
  FilledTable(std::shared_ptr<const Table> table, Holes holes, std::vector<double> fill);

  const Holes& holes() const { return holes_; }
  std::vector<double>& fill() { return fill_; }

  Index rows() const override { return table_->rows(); }
  Index cols() const override { return table_->cols(); }
  const double* read(Index column, Range rows, double* scratch) const override;

 private:
  std::shared_ptr<const Table> table_;
  Holes holes_;
  std::vector<double> fill_;
};

}  // namespace loadstone
