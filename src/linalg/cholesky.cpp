#include "linalg/cholesky.h"

#include "runtime/parallel.h"

// Large matrices are halved until they are small, which leaves most of the work to the tile.
namespace loadstone {
namespace {

std::pair<Range, Range> halve(Index count) {
  const Index first = round_up(count / 2, kMaxLanes);
  return {{0, first}, {first, count - first}};
}

// X = X R^-1
void divide_by_upper(const View& x, const View& r) {
  if (r.cols <= 64) {
    const Kernels& simd = kernels();
    for (Index j = 0; j < r.cols; ++j) {
      simd.subtract_product(x.data, x.stride, x.rows, j, r.column(j), x.column(j));
      scale_vector(x.column(j), x.rows, 1.0 / r(j, j));
    }
    return;
  }
  const auto [first, second] = halve(r.cols);
  divide_by_upper(x.column_block(first), r.block(first, first));
  multiply(x.column_block(first), r.block(first, second), x.column_block(second),
           Update::kSubtract);
  divide_by_upper(x.column_block(second), r.block(second, second));
}

constexpr Index kTaskRows = 48;
constexpr Index kSmallOrder = 128;

// Row j of R is (G[j, ] - R[, j]'R) / r_jj. The zeros below r_jj serve as scratch.
bool factor_small(const View& g) {
  const Kernels& simd = kernels();
  for (Index j = 0; j < g.cols; ++j) {
    const double pivot = g(j, j) - dot(g.column(j), g.column(j), j);
    if (!(pivot > 0.0)) return false;
    g(j, j) = std::sqrt(pivot);
    const double inverse = 1.0 / g(j, j);
    simd.project(g.column(j + 1), g.stride, j, g.cols - j - 1, g.column(j), g.column(j) + j + 1);
    for (Index c = j + 1; c < g.cols; ++c) {
      g(j, c) = (g(j, c) - g(c, j)) * inverse;
      g(c, j) = 0.0;
    }
  }
  return true;
}

// From the lower triangle: R_12' = G_21 R_11^-1, and R_22 is the factor of G_22 - R_12'R_12.
bool factor_lower(const View& g) {
  if (g.cols <= kSmallOrder) {
    mirror_lower(g);
    return factor_small(g);
  }
  const std::pair<Range, Range> halves = halve(g.cols);
  const View top = g.block(halves.first, halves.first);
  const View below = g.block(halves.second, halves.first);
  const View rest = g.block(halves.second, halves.second);
  if (!factor_lower(top)) return false;
  parallel_pieces({0, below.rows}, kTaskRows,
                  [&](Range rows) { divide_by_upper(below.row_block(rows), top); });
  multiply_lower(below, transposed(below), rest, Update::kSubtract);
  copy(transposed(below), g.block(halves.first, halves.second));
  below.fill(0.0);
  return factor_lower(rest);
}

}  // namespace

bool cholesky(const View& g) {
  if (g.cols <= kSmallOrder) return factor_small(g);
  for_each_piece({0, g.cols}, kTaskRows, [&](Range cols) {
    const Range after{cols.end(), g.cols - cols.end()};
    copy(transposed(g.block(cols, after)), g.block(after, cols));
    for (Index j = cols.first; j < cols.end(); ++j) {
      for (Index i = j + 1; i < cols.end(); ++i) g(i, j) = g(j, i);
    }
  });
  return factor_lower(g);
}

void solve_cholesky(const View& r, double* x) {
  const Kernels& simd = kernels();
  for (Index j = 0; j < r.cols; ++j) x[j] = (x[j] - dot(r.column(j), x, j)) / r(j, j);
  for (Index j = r.cols; j-- > 0;) {
    x[j] /= r(j, j);
    simd.subtract_product(r.column(j), 0, j, 1, x + j, x);
  }
}

arma::mat invert_upper(const View& r) {
  arma::mat inverse(r.rows, r.cols, arma::fill::eye);
  parallel_pieces({0, r.rows}, r.rows <= kSmallOrder ? kSmallOrder : kTaskRows, [&](Range rows) {
    const Range rest{rows.first, r.cols - rows.first};
    divide_by_upper(View(inverse).block(rows, rest), r.block(rest, rest));
  });
  return inverse;
}

}  // namespace loadstone
