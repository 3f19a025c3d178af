#pragma once

#include <utility>

#include "kernel/kernels.h"
#include "runtime/index.h"

namespace loadstone {

// A writable column-major block of someone else's memory.
struct View {
  View() = default;
  View(double* first, Index height, Index width, Index column_stride)
      : data(first), rows(height), cols(width), stride(column_stride) {}
  View(double* first, Index height, Index width) : View(first, height, width, height) {}
  template <class Matrix, class = decltype(std::declval<Matrix&>().memptr())>
  View(Matrix& matrix) : View(matrix.memptr(), matrix.n_rows, matrix.n_cols) {}

  double* column(Index j) const { return data + j * stride; }
  double& operator()(Index i, Index j) const { return column(j)[i]; }

  View block(Range r, Range c) const { return {column(c.first) + r.first, r.size, c.size, stride}; }
  View row_block(Range r) const { return block(r, {0, cols}); }
  View column_block(Range c) const { return block({0, rows}, c); }

  void fill(double value) const {
    for (Index j = 0; j < cols; ++j) std::fill_n(column(j), rows, value);
  }

  void scale_column(Index j, double factor) const {
    double* const values = column(j);
    for (Index i = 0; i < rows; ++i) values[i] *= factor;
  }

  double* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index stride = 0;
};

// A matrix that is produced a segment at a time.
class ColumnSource {
 public:
  virtual ~ColumnSource() = default;
  virtual Index rows() const = 0;
  virtual Index cols() const = 0;
  // Whether the matrix is stored by rows, so that a segment is part of a row.
  virtual bool is_transposed() const { return false; }
  // `scratch` has room for rows.size values, and the segment may point into it.
  virtual Segment segment(Index column, Range rows, double* scratch) const = 0;
};

// One factor of a product: a block of memory or of a ColumnSource, perhaps transposed.
class Operand {
 public:
  Operand(const double* data, Index rows, Index cols, Index stride)
      : data_(data), stride_(stride), rows_{0, rows}, cols_{0, cols} {}
  Operand(const View& view) : Operand(view.data, view.rows, view.cols, view.stride) {}
  template <class Matrix, class = decltype(std::declval<const Matrix&>().memptr())>
  Operand(const Matrix& matrix)
      : Operand(matrix.memptr(), matrix.n_rows, matrix.n_cols, matrix.n_rows) {}
  Operand(const ColumnSource& source)
      : source_(&source),
        rows_{0, source.rows()},
        cols_{0, source.cols()},
        transposed_(source.is_transposed()) {
    if (transposed_) std::swap(rows_, cols_);
  }

  Index rows() const { return transposed_ ? cols_.size : rows_.size; }
  Index cols() const { return transposed_ ? rows_.size : cols_.size; }
  bool is_transposed() const { return transposed_; }

  bool is_in_memory() const { return source_ == nullptr; }

  // For a block of memory: entry (i, j) as stored, and the step between its columns.
  const double* stored(Index i, Index j) const {
    return data_ + (cols_.first + j) * stride_ + rows_.first + i;
  }
  Index stride() const { return stride_; }

  Operand t() const {
    Operand result = *this;
    result.transposed_ = !transposed_;
    return result;
  }

  Operand block(Range r, Range c) const {
    if (transposed_) std::swap(r, c);
    Operand result = *this;
    result.rows_ = {rows_.first + r.first, r.size};
    result.cols_ = {cols_.first + c.first, c.size};
    return result;
  }
  Operand row_block(Range r) const { return block(r, {0, cols()}); }
  Operand column_block(Range c) const { return block({0, rows()}, c); }

  // The j-th column as stored, which is the j-th row if transposed.
  Segment stored_column(Index j, double* scratch) const {
    if (source_ != nullptr) return source_->segment(cols_.first + j, rows_, scratch);
    return {stored(0, j)};
  }

 private:
  const ColumnSource* source_ = nullptr;
  const double* data_ = nullptr;
  Index stride_ = 0;
  Range rows_;
  Range cols_;
  bool transposed_ = false;
};

}  // namespace loadstone
