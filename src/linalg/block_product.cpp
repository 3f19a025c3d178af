#include "linalg/block_product.h"

#include "linalg/packing.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// Short sums round less than one long one.
constexpr Index kBlockRun = 384;
constexpr Index kBlockTaskEntries = Index{1} << 14U;

}  // namespace

Block::Block(Index rows) : buffer_(rows * kBlockWidth), rows_(rows) {
  prepare_pages(buffer_.data(), rows * kBlockWidth);
}

void Block::assign(const Operand& a) const {
  parallel_pieces({0, a.rows()}, kBlockTaskEntries / kBlockWidth, [&](Range rows) {
    const View part = view().column_block(rows);
    if (a.cols() < kBlockWidth) std::fill_n(part.data, kBlockWidth * rows.size, 0.0);
    copy(a.row_block(rows).t(), part.row_block({0, a.cols()}));
  });
}

BlockSum sum_rows(const double* rows, Index count, const double* weights) {
  BlockSum total{};
  for_each_piece({0, count}, kBlockRun, [&](Range run) {
    BlockSum sum{};
    for (Index i = run.first; i < run.end(); ++i) {
      const double weight = weights == nullptr ? 1.0 : weights[i];
#pragma GCC unroll 8
      for (Index b = 0; b < kBlockWidth; ++b) sum[b] += weight * rows[i * kBlockWidth + b];
    }
    for (Index b = 0; b < kBlockWidth; ++b) total[b] += sum[b];
  });
  return total;
}

}  // namespace loadstone
