#pragma once

#include <array>

#include "linalg/view.h"
#include "runtime/memory.h"

namespace loadstone {

// kBlockWidth vectors, stored row by row: a View of it is their transpose.
class Block {
 public:
  explicit Block(Index rows);

  // The columns of `a`, padded with zeros.
  void assign(const Operand& a) const;

  Index rows() const { return rows_; }
  double* row(Index i) const { return buffer_.data() + i * kBlockWidth; }
  View view() const { return {row(0), kBlockWidth, rows_}; }
  Operand columns(Index count) const { return Operand(view()).row_block({0, count}).t(); }

 private:
  Buffer buffer_;
  Index rows_;
};

using BlockSum = std::array<double, kBlockWidth>;

// The weighted sum of `count` rows of a block. Null weights are ones.
BlockSum sum_rows(const double* rows, Index count, const double* weights = nullptr);

}  // namespace loadstone
