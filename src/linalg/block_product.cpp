#include "linalg/block_product.h"

#include "linalg/packing.h"
#include "linalg/product.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// A panel's rows of the block stay in the first cache.
constexpr Index kPanelRows = 384;
constexpr Index kTaskEntries = Index{1} << 16U;

// Calls visit(columns, segments, next) for each group of columns of a stored
// panel. A short last group is filled with zero columns.
template <class Visit>
void for_each_group(const Operand& panel, const Visit& visit) {
  static const double zeros[kPanelRows] = {};
  double scratch[2][kColumnGroup][kPanelRows];
  Segment segments[2][kColumnGroup];
  const auto fetch = [&](Index group) {
    for (Index j = 0; j < kColumnGroup; ++j) {
      const Index column = group * kColumnGroup + j;
      segments[group % 2][j] = column < panel.cols()
                                   ? panel.stored_column(column, scratch[group % 2][j])
                                   : Segment{zeros};
    }
  };
  fetch(0);
  for (Index group = 0; group * kColumnGroup < panel.cols(); ++group) {
    fetch(group + 1);
    visit(Range{0, panel.cols()}.piece(group, kColumnGroup), segments[group % 2],
          segments[(group + 1) % 2]);
  }
}

// out += A in, for a stored A. The kernel subtracts the shifts; the factors and
// offsets cost less here, once for each column.
void scatter(const Operand& a, const double* in, double* out) {
  const Kernels& simd = kernels();
  for_each_piece({0, a.rows()}, kPanelRows, [&](Range rows) {
    double* const target = out + rows.first * kBlockWidth;
    BlockSum offsets{};
    for_each_group(a.row_block(rows),
                   [&](Range cols, const Segment* segments, const Segment* next) {
                     double weights[kColumnGroup * kBlockWidth] = {};
                     for (Index j = 0; j < cols.size; ++j) {
                       for (Index b = 0; b < kBlockWidth; ++b) {
                         const double weight = in[(cols.first + j) * kBlockWidth + b];
                         weights[j * kBlockWidth + b] = weight * segments[j].factor;
                         offsets[b] += weight * segments[j].offset;
                       }
                     }
                     simd.dense_scatter(segments, next, rows.size, weights, target);
                   });
    for (Index i = 0; i < rows.size; ++i) {
      for (Index b = 0; b < kBlockWidth; ++b) target[i * kBlockWidth + b] -= offsets[b];
    }
  });
}

// out += A' in, for a stored A.
void gather(const Operand& a, const double* in, double* out) {
  const Kernels& simd = kernels();
  for_each_piece({0, a.rows()}, kPanelRows, [&](Range rows) {
    const double* const source = in + rows.first * kBlockWidth;
    const BlockSum totals = sum_rows(source, rows.size);
    for_each_group(a.row_block(rows),
                   [&](Range cols, const Segment* segments, const Segment* next) {
                     double sums[kColumnGroup * kBlockWidth];
                     simd.dense_gather(segments, next, rows.size, source, sums);
                     for (Index j = 0; j < cols.size; ++j) {
                       const Segment s = segments[j];
                       for (Index b = 0; b < kBlockWidth; ++b) {
                         out[(cols.first + j) * kBlockWidth + b] +=
                             sums[j * kBlockWidth + b] * s.factor - totals[b] * s.offset;
                       }
                     }
                   });
  });
}

// out += A in
void add_product(const Operand& a, const double* in, double* out) {
  if (a.is_transposed()) {
    gather(a.t(), in, out);
  } else {
    scatter(a, in, out);
  }
}

// C (=, +=, -=) the rows of a block.
void update_from_block(const double* rows, Update update, const View& c) {
  const double sign = update == Update::kSubtract ? -1.0 : 1.0;
  for (Index j = 0; j < c.cols; ++j) {
    double* const column = c.column(j);
    for (Index i = 0; i < c.rows; ++i) {
      column[i] = (update == Update::kAssign ? 0.0 : column[i]) + sign * rows[i * kBlockWidth + j];
    }
  }
}

// Few rows of C, each a long sum: threads share out the sum.
void multiply_deep(const Operand& a, const Operand& b, const View& c, Update update) {
  const Block total(a.rows());
  total.view().fill(0.0);
  sum_over_slabs(a.cols(), std::max(kPanelRows, kTaskEntries / a.rows()), total.view(),
                 [&](Range slab, const View& partial) {
                   const Block in(std::min(kPanelRows, slab.size));
                   for_each_piece(slab, kPanelRows, [&](Range depth) {
                     in.assign(b.row_block(depth));
                     add_product(a.column_block(depth), in.row(0), partial.data);
                   });
                 });
  update_from_block(total.row(0), update, c);
}

}  // namespace

Block::Block(Index rows) : buffer_(rows * kBlockWidth), rows_(rows) {
  prepare_pages(buffer_.data(), rows * kBlockWidth);
}

void Block::assign(const Operand& a) const {
  parallel_pieces({0, a.rows()}, kTaskEntries / kBlockWidth, [&](Range rows) {
    const View part = view().column_block(rows);
    if (a.cols() < kBlockWidth) std::fill_n(part.data, kBlockWidth * rows.size, 0.0);
    copy(a.row_block(rows).t(), part.row_block({0, a.cols()}));
  });
}

BlockSum sum_rows(const double* rows, Index count, const double* weights) {
  BlockSum total{};
  for_each_piece({0, count}, kPanelRows, [&](Range run) {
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

void multiply_narrow(const Operand& a, const Operand& b, const View& c, Update update) {
  if (a.cols() > a.rows()) {
    multiply_deep(a, b, c, update);
    return;
  }
  const Block in(b.rows());
  in.assign(b);
  const Index panel_rows = std::min(kPanelRows, round_up(ceil_div(a.rows(), 4), 8));
  const Index panels = ceil_div(kTaskEntries, panel_rows * (a.cols() + kBlockWidth));
  parallel_pieces({0, a.rows()}, panels * panel_rows, [&](Range task) {
    alignas(64) double out[kPanelRows * kBlockWidth];
    for_each_piece(task, panel_rows, [&](Range rows) {
      std::fill_n(out, rows.size * kBlockWidth, 0.0);
      add_product(a.row_block(rows), in.row(0), out);
      update_from_block(out, update, c.row_block(rows));
    });
  });
}

void multiply_normal(const Operand& a, const Block& in, const Block& out) {
  // The second product finds the panel in a cache.
  constexpr Index kPanelEntries = Index{1} << 19U;
  const Index panel_rows = std::clamp<Index>(kPanelEntries / a.cols() / 8 * 8, 64, kPanelRows);
  out.view().fill(0.0);
  sum_over_slabs(a.rows(), std::max(panel_rows, kTaskEntries / a.cols()), out.view(),
                 [&](Range slab, const View& partial) {
                   alignas(64) double middle[kPanelRows * kBlockWidth];
                   for_each_piece(slab, panel_rows, [&](Range rows) {
                     checkpoint();
                     std::fill_n(middle, rows.size * kBlockWidth, 0.0);
                     add_product(a.row_block(rows), in.row(0), middle);
                     add_product(a.row_block(rows).t(), middle, partial.data);
                   });
                 });
}

}  // namespace loadstone
