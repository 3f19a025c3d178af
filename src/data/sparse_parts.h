#pragma once

#include "data/data.h"
#include "data/sparse_lines.h"

namespace loadstone {

// Sparse data as they are stored, which makes a column of each line and a row of
// each position. Centring is a correction of rank one, so the matrix is
//   diag(row_factor) E diag(factor) - u w',
// where E has the stored pattern. Its entries are the stored ones, unless they must
// be chosen, filled or clipped: such edits are made as they are read.
// Sides here are those of the stored matrix, and on either one A = S - u w'.
class SparseParts {
 public:
  SparseParts(const Data& data, const std::vector<SparseColumn>& stored);
  SparseParts(const SparseParts&) = delete;
  SparseParts& operator=(const SparseParts&) = delete;

  Index entries() const { return entries_; }
  Index height(Side side) const { return u(side).size(); }
  const std::vector<double>& u(Side side) const { return side == Side::kTall ? u_ : w_; }
  const std::vector<double>& w(Side side) const { return u(other(side)); }
  const std::vector<double>& factor() const { return factor_; }
  // Empty for ones.
  const std::vector<double>& row_factor() const { return row_factor_; }

  // The columns of E, where they are not edited.
  const std::vector<SparseColumn>& columns() const { return columns_; }
  bool is_edited() const { return edited_; }
  bool keeps_pattern() const { return !edited_ || (lines_.keeps_all_entries() && !any_full_); }

  // How many of those entries of a column lie above a row.
  Index rank_of(Index j, Index row) const {
    return edited_ ? lines_.rank_of(j, row) : columns_[j].rank_of(row);
  }

  // Column j of E in some rows, for which rank_of() gave `entries`. If it is
  // edited, that takes room() entries of the buffer from `start` on.
  SparseColumn column(Index j, Range rows, Range entries, EntryBuffer& buffer, Index start) const;
  Index room(Index j, Range rows, Range entries) const;

  // Column j of E in some rows.
  SparseColumn column(Index j, Range rows, EntryBuffer& buffer) const;

  // Calls visit(row, column, value) on the entries of S in some rows of A, which
  // it counts from the first of those.
  template <class Visit>
  void for_each_entry(Side side, Range a_rows, const Visit& visit) const {
    const bool tall = side == Side::kTall;
    const Range stored = tall ? Range{0, w_.size()} : a_rows;
    const double* const by_row = row_factor_.empty() ? nullptr : row_factor_.data();
    EntryBuffer buffer;
    for (Index j = stored.first; j < stored.end(); ++j) {
      const SparseColumn part = column(j, tall ? a_rows : Range{0, u_.size()}, buffer);
      const double scale = factor_[j];
      for (Index e = 0; e < part.size; ++e) {
        const auto i = static_cast<Index>(part.rows[e]);
        const double value = part.values[e] * (by_row == nullptr ? scale : scale * by_row[i]);
        visit((tall ? i : j) - a_rows.first, tall ? j : i, value);
      }
    }
  }

 private:
  // An entry x of a variable becomes clamp(x - center, limit) - base.
  struct Edit {
    Extended center;
    double limit;
    double base;

    double operator()(double x) const {
      return std::min(std::max(x - center.high - center.low, -limit), limit) - base;
    }
  };

  std::vector<Index> count_entries(bool by_variable);
  void find_full_variables(const Data& data);
  void plan_edits(const Data& data);
  void copy_if_few();
  bool is_edited(Index j) const;
  Range forced(Index j, Range rows) const;

  SparseLines lines_;
  bool transposed_;
  std::vector<SparseColumn> columns_;
  std::vector<double> u_;
  std::vector<double> w_;
  std::vector<double> factor_;
  std::vector<double> row_factor_;
  std::vector<Edit> edits_;  // by variable; empty if no value changes
  std::vector<bool> full_;   // by variable
  std::vector<int> forced_;  // the rows in which a full variable has entries, zero or not
  std::vector<EntryBuffer> copies_;
  Index entries_ = 0;
  bool any_full_ = false;
  bool clips_;
  bool edited_ = false;
};

}  // namespace loadstone
