#pragma once

#include "data/data.h"

namespace loadstone {

// X = S - 1 offset', where S is the stored columns times their factors: centring
// is a correction of rank one. On either side, that makes A = S - u w'.
struct SparseParts {
  Index rows;
  std::vector<SparseColumn> columns;
  std::vector<double> factor;
  std::vector<double> offset;

  Index height(Side side) const { return side == Side::kTall ? rows : columns.size(); }
  std::vector<double> u(Side side) const {
    return side == Side::kTall ? std::vector<double>(rows, 1.0) : offset;
  }
  std::vector<double> w(Side side) const { return u(other(side)); }

  // Calls visit(row, column, value) on the entries of S in some rows of A, which
  // it counts from the first of those.
  template <class Visit>
  void for_each_entry(Side side, Range a_rows, const Visit& visit) const {
    const bool tall = side == Side::kTall;
    const Range stored = tall ? Range{0, columns.size()} : a_rows;
    for (Index j = stored.first; j < stored.end(); ++j) {
      const SparseColumn column = columns[j];
      const double scale = factor[j];
      const Index end = tall ? column.rank_of(a_rows.end()) : column.size;
      for (Index e = tall ? column.rank_of(a_rows.first) : 0; e < end; ++e) {
        const auto i = static_cast<Index>(column.rows[e]);
        visit((tall ? i : j) - a_rows.first, tall ? j : i, column.values[e] * scale);
      }
    }
  }
};

}  // namespace loadstone
