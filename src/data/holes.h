#pragma once

#include "data/table.h"

namespace loadstone {

// Where a table's values are missing, numbered column by column and by increasing row.
struct Holes {
  explicit Holes(const Table& table);

  Index size() const { return rows.size(); }
  Range of_column(Index j) const { return {starts[j], starts[j + 1] - starts[j]}; }

  // For each hole, the value that belongs to its column.
  std::vector<double> spread(const std::vector<double>& by_column) const;

  std::vector<Index> starts;
  std::vector<Index> rows;
};

}  // namespace loadstone
