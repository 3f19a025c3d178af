#include "linalg/packing.h"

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
  double scratch[kMaxLanes][kPackLength];
  Segment segments[kMaxLanes];
  // The tile reads whole vectors, and whole groups of tile_cols columns.
  const Index padded = round_up(a.rows(), simd.tile_cols);
  for (Index first = 0; first < std::min(padded, round_up(a.rows(), width)); first += simd.lanes) {
    for (Index lane = 0; lane < simd.lanes; ++lane) {
      const Index row = first + lane;
      segments[lane] = row < a.rows() ? a.stored_column(row, scratch[lane]) : Segment{zeros};
    }
    simd.pack_across(segments, a.cols(), width,
                     out + first / width * width * a.cols() + first % width);
  }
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
  const bool transposed = a.is_transposed();
  const Operand stored = transposed ? a.t() : a;
  const Index step = transposed ? out.stride : 1;
  double scratch[kPackLength];
  for_each_piece({0, stored.rows()}, kPackLength, [&](Range rows) {
    const Operand panel = stored.row_block(rows);
    for (Index j = 0; j < panel.cols(); ++j) {
      const Segment s = panel.stored_column(j, scratch);
      double* const target = transposed ? &out(j, rows.first) : &out(rows.first, j);
      for (Index i = 0; i < rows.size; ++i) {
        target[i * step] = (s.values[i] - s.shift) * s.factor - s.offset;
      }
    }
  });
}

}  // namespace loadstone
