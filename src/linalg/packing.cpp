#include "linalg/packing.h"

#include "linalg/vector.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// A short run of a column ends before the hardware prefetcher has caught up.
void prefetch(const Segment& segment, Index count) {
  for (Index i = 0; i < count; i += 8) __builtin_prefetch(segment.values + i);
}

void pack_stored_columns(const Operand& a, Index width, double* out) {
  constexpr Index kAhead = 4;
  const Kernels& simd = kernels();
  double scratch[kAhead][kPackLength];
  Segment segments[kAhead];
  for (Index k = 0; k < a.cols() + kAhead; ++k) {
    Segment& segment = segments[k % kAhead];
    if (k >= kAhead) {
      simd.pack_along(&segment, a.rows(), width, width * a.cols(), out + (k - kAhead) * width);
    }
    if (k < a.cols()) {
      segment = a.stored_column(k, scratch[k % kAhead]);
      prefetch(segment, a.rows());
    }
  }
}

void pack_stored_rows(const Operand& a, Index width, double* out) {
  static const double zeros[kPackLength] = {};
  const Kernels& simd = kernels();
  double scratch[2][kMaxLanes][kPackLength];
  Segment segments[2][kMaxLanes];
  const auto fetch = [&](Index group) {
    for (Index lane = 0; lane < simd.lanes; ++lane) {
      const Index row = group * simd.lanes + lane;
      segments[group % 2][lane] =
          row < a.rows() ? a.stored_column(row, scratch[group % 2][lane]) : Segment{zeros};
    }
  };
  // The tile reads whole vectors, and whole groups of tile_cols columns.
  const Index padded = std::min(round_up(a.rows(), simd.tile_cols), round_up(a.rows(), width));
  fetch(0);
  for (Index group = 0, first = 0; first < padded; ++group, first += simd.lanes) {
    fetch(group + 1);
    simd.pack_across(segments[group % 2], segments[(group + 1) % 2], a.cols(), width,
                     out + first / width * width * a.cols() + first % width);
  }
}

void copy_stored(const Operand& a, const View& out) {
  double scratch[kPackLength];
  for (Index j = 0; j < a.cols(); ++j) {
    for_each_piece({0, a.rows()}, kPackLength, [&](Range rows) {
      write_segment(a.row_block(rows).stored_column(j, scratch), rows.size, &out(rows.first, j));
    });
  }
}

// out = A', a vector's worth of columns at a time.
void copy_transposed(const Operand& a, const View& out) {
  constexpr Index kRun = 128;
  const Kernels& simd = kernels();
  double scratch[kMaxLanes][kRun];
  Segment segments[kMaxLanes];
  for_each_piece({0, a.rows()}, kRun, [&](Range rows) {
    const Operand panel = a.row_block(rows);
    for_each_piece({0, a.cols()}, simd.lanes, [&](Range cols) {
      for (Index j = 0; j < cols.size; ++j)
        segments[j] = panel.stored_column(cols.first + j, scratch[j]);
      if (cols.size == simd.lanes) {
        simd.pack_across(segments, segments, rows.size, out.stride, &out(cols.first, rows.first));
        return;
      }
      for (Index j = 0; j < cols.size; ++j) {
        for (Index i = 0; i < rows.size; ++i) out(cols.first + j, rows.first + i) = segments[j][i];
      }
    });
  });
}

}  // namespace

void pack_slivers(const Operand& a, Index width, double* out) {
  if (a.is_transposed()) {
    pack_stored_rows(a, width, out);
  } else {
    pack_stored_columns(a, width, out);
  }
}

void copy(const Operand& a, const View& out) {
  constexpr Index kTaskEntries = Index{1} << 14U;
  constexpr Index kTileSide = 128;
  if (a.rows() == 0 || a.cols() == 0) return;
  // Tasks share out the longer side of the result.
  const bool by_rows = a.rows() > a.cols();
  const Index across = by_rows ? a.cols() : a.rows();
  const bool whole_columns = !by_rows && !a.is_transposed();
  const Index step = round_up(ceil_div(kTaskEntries, across), whole_columns ? 1 : kTileSide);
  parallel_pieces({0, by_rows ? a.rows() : a.cols()}, step, [&](Range piece) {
    const Operand from = by_rows ? a.row_block(piece) : a.column_block(piece);
    const View to = by_rows ? out.row_block(piece) : out.column_block(piece);
    if (a.is_transposed()) {
      copy_transposed(from.t(), to);
    } else {
      copy_stored(from, to);
    }
  });
}

void scale_matrix(const View& a, double factor) {
  parallel_pieces({0, a.cols}, ceil_div(Index{1} << 15U, a.rows + 1), [&](Range cols) {
    for (Index j = cols.first; j < cols.end(); ++j) scale_vector(a.column(j), a.rows, factor);
  });
}

}  // namespace loadstone
