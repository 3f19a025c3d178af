#pragma once

#include <memory>

#include "data/table.h"

// Tables that are made of other tables, without a copy.
namespace loadstone {

class SelectedRows final : public Table {
 public:
  SelectedRows(std::shared_ptr<const Table> whole, std::vector<Index> rows)
      : whole_(std::move(whole)), rows_(std::move(rows)) {}

  Index rows() const override { return rows_.size(); }
  Index cols() const override { return whole_->cols(); }
  const double* read(Index column, Range rows, double* scratch) const override {
    whole_->gather(column, rows_.data() + rows.first, rows.size, scratch);
    return scratch;
  }

 private:
  std::shared_ptr<const Table> whole_;
  std::vector<Index> rows_;
};

class SideBySide final : public Table {
 public:
  SideBySide(std::shared_ptr<const Table> left, std::shared_ptr<const Table> right)
      : left_(std::move(left)), right_(std::move(right)), split_(left_->cols()) {}

  Index rows() const override { return left_->rows(); }
  Index cols() const override { return split_ + right_->cols(); }
  const double* read(Index column, Range rows, double* scratch) const override {
    return part(column).read(within(column), rows, scratch);
  }
  void gather(Index column, const Index* rows, Index count, double* out) const override {
    part(column).gather(within(column), rows, count, out);
  }

 private:
  const Table& part(Index column) const { return column < split_ ? *left_ : *right_; }
  Index within(Index column) const { return column < split_ ? column : column - split_; }

  std::shared_ptr<const Table> left_;
  std::shared_ptr<const Table> right_;
  Index split_;
};

}  // namespace loadstone
