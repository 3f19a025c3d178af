#include "linalg/householder.h"

#include "linalg/reflector.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr Index kReflectedRows = 192;
// From this many columns on, reflectors are applied in blocks, on the tile.
constexpr Index kManyColumns = 192;
constexpr Index kBlock = 32;

// The reflector of column j acts on row j of R and on the whole panel. Rows that are zero so far,
// as under a triangle, take no part: `height` counts the others, and its new value is returned.
Index absorb_columns(const View& panel, Index height, const View& r, double* tau) {
  const Kernels& simd = kernels();
  double w[2 * kColumnGroup];
  for (Index j = 0; j < panel.cols; ++j) {
    const double* const v = panel.column(j);
    Index used = panel.rows;
    while (used > height && v[used - 1] == 0.0) --used;
    height = round_up(used, 8);
    tau[j] = make_reflector(r(j, j), panel.column(j), height);
    if (tau[j] == 0.0) continue;
    // A few columns at a time, so that the update finds them in the first cache.
    for_each_piece({j + 1, panel.cols - j - 1}, 2 * kColumnGroup, [&](Range cols) {
      simd.project(panel.column(cols.first), panel.stride, height, cols.size, v, w);
      for (Index c = 0; c < cols.size; ++c) {
        w[c] = tau[j] * (w[c] + r(j, cols.first + c));
        r(j, cols.first + c) -= w[c];
      }
      simd.subtract_outer(panel.column(cols.first), panel.stride, height, cols.size, v, w);
    });
  }
  return height;
}

// W = T'(R + V'A), R -= W and A -= V W
void apply_block(const View& v, const double* tau, const View& r, const View& a) {
  arma::mat t = uninitialized(v.cols, v.cols);
  write_block_reflector(v, tau, t);
  parallel_pieces({0, a.cols}, 96, [&](Range cols) {
    arma::mat sums = to_matrix(transposed(r.column_block(cols)));
    multiply(transposed(a.column_block(cols)), v, sums, Update::kAdd);
    const arma::mat w = product(sums, t);
    for (Index j = 0; j < cols.size; ++j) {
      for (Index i = 0; i < v.cols; ++i) r(i, cols.first + j) -= w.at(j, i);
    }
    multiply(v, transposed(w), a.column_block(cols), Update::kSubtract);
  });
}

void absorb_panel(const View& panel, const View& r) {
  double tau[kManyColumns];
  Index height = 0;
  for_each_piece(
      {0, panel.cols}, panel.cols < kManyColumns ? kManyColumns : kBlock, [&](Range cols) {
        checkpoint();
        height = absorb_columns(panel.column_block(cols), height, r.block(cols, cols), tau);
        const Range rest{cols.end(), panel.cols - cols.end()};
        if (rest.size == 0 || height == 0) return;
        apply_block(panel.block({0, height}, cols), tau, r.block(cols, rest),
                    panel.block({0, height}, rest));
      });
}

}  // namespace

void append_rows(const Operand& a, const View& r) {
  const Index step = a.cols() < kManyColumns ? kReflectedRows : 4 * kReflectedRows;
  const Index stride = round_up(std::min(step, a.rows()), 8) | 8U;
  const Buffer buffer(stride * a.cols());
  for_each_piece({0, a.rows()}, step, [&](Range rows) {
    const View panel(buffer.data(), round_up(rows.size, 8), a.cols(), stride);
    panel.row_block({rows.size, panel.rows - rows.size}).fill(0.0);
    copy(a.row_block(rows), panel);
    absorb_panel(panel, r);
  });
}

arma::mat triangular_factor(const Operand& a) {
  // Each slab adds the work of a.cols() rows when the triangles are joined.
  const Index affordable = a.rows() / std::max(8 * a.cols(), 16 * kReflectedRows);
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
