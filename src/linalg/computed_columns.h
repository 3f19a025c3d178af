#pragma once

#include "linalg/view.h"

namespace loadstone {

// A matrix whose segments come from read(column, rows, scratch), as in ColumnSource::segment().
template <class Read>
class ComputedColumns final : public ColumnSource {
 public:
  ComputedColumns(Index height, Index width, Read read)
      : rows_(height), cols_(width), read_(std::move(read)) {}

  Index rows() const override { return rows_; }
  Index cols() const override { return cols_; }
  Segment segment(Index column, Range range, double* scratch) const override {
    return read_(column, range, scratch);
  }

 private:
  Index rows_;
  Index cols_;
  Read read_;
};

}  // namespace loadstone
