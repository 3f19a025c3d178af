#include "linalg/cholesky.h"

#include "runtime/parallel.h"

namespace loadstone {
namespace {

// x = R^-1 x, on the leading `order` rows.
void back_substitute(const View& r, Index order, double* x) {
  const Kernels& simd = kernels();
  for (Index j = order; j-- > 0;) {
    x[j] /= r(j, j);
    simd.subtract_product(r.column(j), 0, j, 1, x + j, x);
  }
}

}  // namespace

// Row j of R is (G[j, ] - R[, j]'R) / r_jj. The zeros below r_jj serve as scratch.
bool cholesky(const View& g) {
  const Kernels& simd = kernels();
  for (Index j = 0; j < g.cols; ++j) {
    if (j % 64 == 63) checkpoint();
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

void solve_cholesky(const View& r, double* x) {
  for (Index j = 0; j < r.cols; ++j) x[j] = (x[j] - dot(r.column(j), x, j)) / r(j, j);
  back_substitute(r, r.cols, x);
}

arma::mat invert_upper(const View& r) {
  arma::mat inverse(r.rows, r.cols, arma::fill::eye);
  parallel_pieces({0, r.cols}, 32, [&](Range cols) {
    for (Index j = cols.first; j < cols.end(); ++j) back_substitute(r, j + 1, inverse.colptr(j));
  });
  return inverse;
}

}  // namespace loadstone
