#include "linalg/householder.h"

#include "linalg/reflector.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr Index kPanelRows = 192;

// The reflector of column j acts on row j of R and on the whole panel.
void absorb_panel(const View& panel, const View& r, double* w) {
  const Kernels& simd = kernels();
  Index height = 0;
  for (Index j = 0; j < panel.cols; ++j) {
    const double* const v = panel.column(j);
    // Rows that are zero so far, as under a triangle, take no part.
    Index used = panel.rows;
    while (used > height && v[used - 1] == 0.0) --used;
    height = round_up(used, 8);
    const double tau = make_reflector(r(j, j), panel.column(j), height);
    if (tau == 0.0) continue;
    // A few columns at a time, so that the update finds them in the first cache.
    for_each_piece({j + 1, panel.cols - j - 1}, 2 * kColumnGroup, [&](Range cols) {
      simd.project(panel.column(cols.first), panel.stride, height, cols.size, v, w);
      for (Index c = 0; c < cols.size; ++c) {
        w[c] = tau * (w[c] + r(j, cols.first + c));
        r(j, cols.first + c) -= w[c];
      }
      simd.subtract_outer(panel.column(cols.first), panel.stride, height, cols.size, v, w);
    });
    if (j % 256 == 255) checkpoint();
  }
}

}  // namespace

void append_rows(const Operand& a, const View& r) {
  const Index stride = round_up(std::min(kPanelRows, a.rows()), 8);
  const Buffer buffer(stride * a.cols());
  double w[2 * kColumnGroup];
  for_each_piece({0, a.rows()}, kPanelRows, [&](Range rows) {
    checkpoint();
    const View panel(buffer.data(), round_up(rows.size, 8), a.cols(), stride);
    panel.row_block({rows.size, panel.rows - rows.size}).fill(0.0);
    copy(a.row_block(rows), panel);
    absorb_panel(panel, r, w);
  });
}

arma::mat triangular_factor(const Operand& a) {
  // Each slab adds the work of a.cols() rows when the triangles are joined.
  const Index affordable = a.rows() / std::max(8 * a.cols(), 16 * kPanelRows);
  const Index slabs = affordable < 2 ? 1 : std::min<Index>(affordable / 2 * 2, 16);
  std::vector<arma::mat> triangles(slabs);
  parallel_for(slabs, [&](Index slab) {
    triangles[slab].zeros(a.cols(), a.cols());
    const Range rows = Range{0, a.rows()}.piece(slab, ceil_div(a.rows(), slabs));
    append_rows(a.row_block(rows), triangles[slab]);
  });
  for (Index slab = 1; slab < slabs; ++slab) append_rows(triangles[slab], triangles[0]);
  return std::move(triangles[0]);
}

}  // namespace loadstone
