#pragma once

#include <memory>
#include <vector>

#include "data/storage.h"
#include "linalg/view.h"

namespace loadstone {

struct Holes;

// How much data there is. Without weights, all three are the number of rows.
struct SampleSize {
  double count = 0.0;
  double weight = 0.0;          // sum w
  double weight_squares = 0.0;  // sum w^2

  static SampleSize of_rows(double rows) { return {rows, rows, rows}; }
  // Turns sums of squares into variances: that of cov.wt(), or n - 1.
  double divisor() const { return count > 1.0 ? weight - weight_squares / weight : weight; }
  // Kish's effective number of rows.
  double effective() const { return weight / weight_squares * weight; }
};

// The stored lines, or positions in a line, that are in use.
class Choice {
 public:
  explicit Choice(Index count) : size_(count) {}

  Index size() const { return size_; }
  bool is_all() const { return chosen_ == nullptr; }
  bool is_increasing() const;
  Index operator[](Index i) const { return is_all() ? i : (*chosen_)[i]; }
  // Only if !is_all().
  const Index* data() const { return chosen_->data(); }
  Choice select(const std::vector<Index>& which) const;

 private:
  Index size_;
  std::shared_ptr<const std::vector<Index>> chosen_;
};

// A storage seen as observations (rows) by variables (columns). Each way of
// looking at it gives another table and copies no data. They add up to one flat
// description, from which a storage makes its own fast products.
class Table {
 public:
  // With `transposed`, each line is an observation; otherwise a variable.
  explicit Table(std::shared_ptr<const Storage> storage, bool transposed = false);

  Index rows() const { return rows_.size(); }
  Index cols() const { return columns_.size(); }

  // Weights and fill follow their rows and cells.
  Table select_rows(const std::vector<Index>& which) const;
  Table select_columns(const std::vector<Index>& which) const;

  // With weights as in cov.wt(), or none if they are empty.
  Table weighted(std::vector<double> weights) const;
  // As if each row stood there so many times.
  Table repeated(const std::vector<double>& copies) const;
  // With the weights of the rows of another table.
  Table weighted_like(const Table& other) const;

  // With a value for the gaps of each variable, or for each hole.
  Table filled(const std::vector<double>& by_column) const;
  Table filled(const Holes& holes, const std::vector<double>& values) const;

  bool is_weighted() const { return weights_ != nullptr; }
  // Of all the copies of each row together. Only if is_weighted().
  const std::vector<double>& weights() const { return weights_->total; }
  double weight(Index row) const { return is_weighted() ? weights_->total[row] : 1.0; }
  double copies(Index row) const {
    return is_weighted() && !weights_->copies.empty() ? weights_->copies[row] : 1.0;
  }
  SampleSize size() const;

  // Part of a variable, in place or in `scratch`.
  const double* read(Index column, Range rows, double* scratch) const;
  double cell(Index row, Index column) const {
    double scratch = 0.0;
    return *read(column, {row, 1}, &scratch);
  }

  // The same table as it is stored, which is the fast way through it.
  const Storage& storage() const { return *storage_; }
  bool is_transposed() const { return transposed_; }
  const Choice& stored_rows() const { return rows_; }
  const Choice& stored_columns() const { return columns_; }
  const Choice& stored_lines() const { return transposed_ ? rows_ : columns_; }
  const Choice& stored_positions() const { return transposed_ ? columns_ : rows_; }
  Index lines() const { return stored_lines().size(); }
  Index line_length() const { return stored_positions().size(); }
  const double* read_line(Index line, Range positions, double* scratch) const;
  Table select_positions(const std::vector<Index>& which) const {
    return transposed_ ? select_columns(which) : select_rows(which);
  }

  bool is_filled() const { return fill_ != nullptr; }
  // Whether each hole has a value of its own.
  bool fills_cells() const;
  // What stands for a missing value in a cell: NaN if nothing does.
  double fill(Index row, Index column) const;

 private:
  struct Weights {
    std::vector<double> total;
    std::vector<double> copies;
  };
  struct Fill;

  Index stored_variables() const {
    return transposed_ ? storage_->line_length() : storage_->lines();
  }

  std::shared_ptr<const Storage> storage_;
  bool transposed_;
  Choice rows_;
  Choice columns_;
  std::shared_ptr<const Weights> weights_;
  std::shared_ptr<const Fill> fill_;
};

// Column-major doubles, which must outlive the table.
Table dense_table(const View& matrix);
Table dense_table(const double* matrix, Index rows, Index cols);

// The columns of two tables, with the weights of the first.
Table side_by_side(const Table& left, const Table& right);

// The rows that count for something.
std::vector<Index> weighty_rows(const Table& table);

// The given elements of a vector; none of an empty one.
template <class Value>
std::vector<Value> pick(const std::vector<Value>& values, const std::vector<Index>& which) {
  std::vector<Value> picked(values.empty() ? 0 : which.size());
  for (Index i = 0; i < picked.size(); ++i) picked[i] = values[which[i]];
  return picked;
}

// The indices of a range, as a list.
std::vector<Index> indices(Range range);

}  // namespace loadstone
