#include "linalg/narrow_product.h"

#include <array>

#include "linalg/packing.h"
#include "linalg/product.h"
#include "linalg/vector.h"
#include "runtime/memory.h"
#include "runtime/parallel.h"

// For a stored S, scatter() adds S W and gather() adds S'T. Matrices like T, with a row for each
// row of S, are held by column. Those like W are held by row, so a View of one is its transpose.
namespace loadstone {
namespace {

// A panel's rows of T stay in the first cache.
constexpr Index kPanelRows = 384;
constexpr Index kNarrowTaskEntries = Index{1} << 15U;

using Row = std::array<double, kNarrowWidth>;

// Zeros, with columns that are padded to whole cache lines.
struct Padded {
  Padded(Index rows, Index cols)
      : buffer(round_up(rows, kMaxLanes) * cols),
        view(buffer.data(), rows, cols, round_up(rows, kMaxLanes)) {
    std::fill_n(view.data, view.stride * cols, 0.0);
  }
  explicit Padded(const Operand& a) : Padded(a.rows(), a.cols()) { copy(a, view); }

  Buffer buffer;
  View view;
};

// Calls visit(columns, group) for each group of columns of a stored panel. A short last group is
// filled with zero columns.
template <class Visit>
void for_each_group(const Operand& panel, const Visit& visit) {
  static const double zeros[kPanelRows] = {};
  double scratch[2][kNarrowGroup][kPanelRows];
  Segment segments[2][kNarrowGroup];
  const auto fetch = [&](Index group) {
    for (Index j = 0; j < kNarrowGroup; ++j) {
      const Index column = group * kNarrowGroup + j;
      segments[group % 2][j] = column < panel.cols()
                                   ? panel.stored_column(column, scratch[group % 2][j])
                                   : Segment{zeros};
    }
  };
  fetch(0);
  for (Index group = 0; group * kNarrowGroup < panel.cols(); ++group) {
    fetch(group + 1);
    visit(Range{0, panel.cols()}.piece(group, kNarrowGroup),
          ColumnGroup{segments[group % 2], segments[(group + 1) % 2], panel.rows()});
  }
}

// T += sign S W. The kernel subtracts the shifts; the factors and offsets cost less here, once for
// each column.
void scatter(const Operand& s, const View& w, double sign, const View& t) {
  const Kernels& simd = kernels();
  for_each_piece({0, s.rows()}, kPanelRows, [&](Range rows) {
    Row offsets{};
    double weights[kNarrowGroup * kNarrowWidth] = {};
    for_each_group(s.row_block(rows), [&](Range cols, const ColumnGroup& group) {
      for (Index j = 0; j < cols.size; ++j) {
        const double* const from = w.column(cols.first + j);
        const double factor = sign * group.segments[j].factor;
        const double offset = sign * group.segments[j].offset;
        for (Index b = 0; b < t.cols; ++b) {
          weights[j * kNarrowWidth + b] = from[b] * factor;
          offsets[b] += from[b] * offset;
        }
      }
      std::fill(weights + cols.size * kNarrowWidth, std::end(weights), 0.0);
      simd.narrow_scatter(&group, t.cols, weights, &t(rows.first, 0), t.stride);
    });
    for (Index b = 0; b < t.cols; ++b) {
      if (offsets[b] != 0.0)
        write_segment({&t(rows.first, b), offsets[b]}, rows.size, &t(rows.first, b));
    }
  });
}

// W += S'T, for a padded T.
void gather(const Operand& s, const View& t, const View& w) {
  const Kernels& simd = kernels();
  for_each_piece({0, s.rows()}, kPanelRows, [&](Range rows) {
    Row totals{};
    for (Index b = 0; b < t.cols; ++b) {
      const Segment column{&t(rows.first, b)};
      PowerSums sums;
      simd.power_sums(&column, nullptr, rows.size, &sums);
      totals[b] = sums.linear;
    }
    for_each_group(s.row_block(rows), [&](Range cols, const ColumnGroup& group) {
      double sums[kNarrowGroup * kNarrowWidth];
      simd.narrow_gather(&group, t.cols, &t(rows.first, 0), t.stride, sums);
      for (Index j = 0; j < cols.size; ++j) {
        const Segment own = group.segments[j];
        double* const to = w.column(cols.first + j);
        for (Index b = 0; b < t.cols; ++b)
          to[b] += sums[j * kNarrowWidth + b] * own.factor - totals[b] * own.offset;
      }
    });
  });
}

// C += sign S B
void add_stored_product(const Operand& s, const Operand& b, double sign, const View& c) {
  const Padded w(b.t());
  if (s.cols() > s.rows()) {
    sum_over_slabs(s.cols(), std::max(kPanelRows / 4, kNarrowTaskEntries / s.rows()), c,
                   [&](Range slab, const View& partial) {
                     for_each_piece(slab, kPanelRows, [&](Range cols) {
                       checkpoint();
                       scatter(s.column_block(cols), w.view.column_block(cols), sign, partial);
                     });
                   });
    return;
  }
  const Index least = round_up(ceil_div(kNarrowTaskEntries, s.cols() + kNarrowGroup), 48);
  const Index step = std::max(least, std::min(kPanelRows, round_up(ceil_div(s.rows(), 16), 48)));
  parallel_pieces({0, s.rows()}, step,
                  [&](Range rows) { scatter(s.row_block(rows), w.view, sign, c.row_block(rows)); });
}

// W += S'B
void add_transposed_product(const Operand& s, const Operand& b, const View& w) {
  if (s.rows() > s.cols()) {
    sum_over_slabs(s.rows(), std::max(kPanelRows, kNarrowTaskEntries / s.cols()), w,
                   [&](Range slab, const View& partial) {
                     for_each_piece(slab, kPanelRows, [&](Range rows) {
                       checkpoint();
                       gather(s.row_block(rows), Padded(b.row_block(rows)).view, partial);
                     });
                   });
    return;
  }
  const Padded t(b);
  const Index step =
      round_up(std::max<Index>(ceil_div(kNarrowTaskEntries, s.rows()), 96), kNarrowGroup);
  parallel_pieces({0, s.cols()}, step,
                  [&](Range cols) { gather(s.column_block(cols), t.view, w.column_block(cols)); });
}

}  // namespace

bool is_narrow_product(const Operand& a, const Operand& b) {
  return b.cols() > 0 && b.cols() <= kNarrowWidth && a.rows() >= kMaxLanes && a.cols() >= kMaxLanes;
}

void multiply_narrow(const Operand& a, const Operand& b, const View& c, Update update) {
  const double sign = update == Update::kSubtract ? -1.0 : 1.0;
  const Range all{0, c.rows};
  if (!a.is_transposed()) {
    if (update == Update::kAssign)
      parallel_pieces(all, kNarrowTaskEntries / c.cols,
                      [&](Range rows) { c.row_block(rows).fill(0.0); });
    add_stored_product(a, b, sign, c);
    return;
  }
  const Buffer buffer(c.cols * c.rows);
  const View w(buffer.data(), c.cols, c.rows);
  parallel_pieces(all, kNarrowTaskEntries / c.cols,
                  [&](Range rows) { std::fill_n(w.column(rows.first), rows.size * w.rows, 0.0); });
  add_transposed_product(a.t(), b, w);
  parallel_pieces(all, kNarrowTaskEntries / c.cols, [&](Range rows) {
    for (Index j = 0; j < c.cols; ++j) {
      for (Index i = rows.first; i < rows.end(); ++i)
        c(i, j) = (update == Update::kAssign ? 0.0 : c(i, j)) + sign * w(j, i);
    }
  });
}

void multiply_normal(const Operand& a, const Operand& in, const View& out) {
  // The second product finds the panel in a cache.
  constexpr Index kPanelEntries = Index{1} << 20U;
  const Index width = in.cols();
  const bool stored = !a.is_transposed();
  const Index step =
      std::clamp<Index>(kPanelEntries / (stored ? 1 : 16) / a.cols() / 48 * 48, 48, kPanelRows);
  const Padded vectors(stored ? in.t() : in);
  const Padded total(vectors.view.rows, vectors.view.cols);
  const auto add_panel = [&](const Operand& panel, const View& partial) {
    checkpoint();
    if (stored) {
      const Padded middle(panel.rows(), width);
      scatter(panel, vectors.view, 1.0, middle.view);
      gather(panel, middle.view, partial);
    } else {
      const Padded middle(width, panel.rows());
      gather(panel.t(), vectors.view, middle.view);
      scatter(panel.t(), middle.view, 1.0, partial);
    }
  };
  sum_over_slabs(a.rows(), std::max(step, 2 * kNarrowTaskEntries / a.cols()), total.view,
                 [&](Range slab, const View& partial) {
                   for_each_piece(slab, step,
                                  [&](Range rows) { add_panel(a.row_block(rows), partial); });
                 });
  copy(stored ? Operand(total.view).t() : Operand(total.view), out);
}

}  // namespace loadstone
