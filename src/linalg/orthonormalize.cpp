#include "linalg/orthonormalize.h"

#include "linalg/cholesky.h"
#include "runtime/failure.h"
#include "runtime/random.h"

// Block Gram-Schmidt and shifted Cholesky QR (Fukaya et al., 2020), repeated
// until one pass meets well-conditioned columns.
namespace loadstone {
namespace {

void randomize(const View& v, Index column, Index pass) {
  PrivateRandom(1 + column + pass * v.cols).fill(v.column(column), v.rows);
}

struct Pass {
  std::vector<double> surviving;  // the share of each column's length that was new
  double amplification;           // of rounding errors
};

// An estimate of |A|^2, from a few steps of the power method.
double squared_norm(const View& a) {
  const Kernels& simd = kernels();
  std::vector<double> x(a.cols);
  std::vector<double> y(a.rows);
  PrivateRandom(0).fill(x.data(), a.cols);
  for (int step = 0; step < 4; ++step) {
    scale_vector(x.data(), a.cols, 1.0 / length(x.data(), a.cols));
    std::fill(y.begin(), y.end(), 0.0);
    simd.subtract_product(a.data, a.stride, a.rows, a.cols, x.data(), y.data());
    simd.project(a.data, a.stride, a.rows, a.cols, y.data(), x.data());
  }
  return length(x.data(), a.cols);
}

Pass orthonormalize_once(const View& done, const View& fresh) {
  const arma::mat overlap = product(transposed(done), fresh);
  multiply(done, overlap, fresh, Update::kSubtract);
  arma::mat g = gram(fresh);
  const Index n = fresh.cols;
  std::vector<double> inverse_norms(n);
  std::vector<double> surviving(n);
  for (Index j = 0; j < n; ++j) {
    const double square = g.at(j, j);
    const double removed = dot(overlap.colptr(j), overlap.colptr(j), overlap.n_rows);
    inverse_norms[j] = square > 1e-280 ? 1.0 / std::sqrt(square) : 0.0;
    surviving[j] = inverse_norms[j] > 0.0 ? std::sqrt(square / (square + removed)) : 0.0;
  }
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i) g.at(i, j) *= i == j ? 0.0 : inverse_norms[i] * inverse_norms[j];
  }
  arma::mat r;
  for (double shift = 0.0;; shift = std::max(100.0 * shift, 1e-13)) {
    if (shift > 1.0) throw Failure("factorization");
    r = g;
    for (Index j = 0; j < n; ++j) r.at(j, j) = 1.0 + shift;
    bool sound = cholesky(r);
    for (Index j = 0; j < n; ++j) sound = sound && r.at(j, j) >= 1e-7;
    if (sound) break;
  }
  arma::mat inverse = invert_upper(r);
  const double amplification =
      squared_norm(inverse) / *std::min_element(surviving.begin(), surviving.end());
  for (Index j = 0; j < n; ++j) {
    surviving[j] *= r.at(j, j);
    for (Index i = 0; i <= j; ++i) inverse.at(i, j) *= inverse_norms[i];
  }
  multiply_in_place(fresh, inverse);
  return {std::move(surviving), amplification};
}

}  // namespace

void orthonormalize(const View& v, Index first) {
  constexpr Index kMaxPasses = 12;
  constexpr double kHarmless = 16.0;
  if (first == v.cols) return;
  const View fresh = v.column_block({first, v.cols - first});
  for (Index j = first; j < v.cols; ++j) {
    const double* const column = v.column(j);
    if (std::all_of(column, column + v.rows, [](double x) { return x == 0.0; })) randomize(v, j, 0);
  }
  for (Index pass = 1; pass <= kMaxPasses; ++pass) {
    const Pass result = orthonormalize_once(v.column_block({0, first}), fresh);
    if (result.amplification <= kHarmless) return;
    // What is left of a dependent column is rounding noise. That serves as a new
    // direction, unless it too keeps falling into the span of the others.
    const double dependent = pass % 3 == 0 ? 1e-3 : 0.0;
    for (Index j = 0; j < fresh.cols; ++j) {
      if (result.surviving[j] <= dependent) randomize(v, first + j, pass);
    }
  }
  throw Failure("factorization");
}

double orthogonality_loss(const View& v) {
  constexpr Index kProbes = 8;
  arma::mat probes(v.cols, kProbes, arma::fill::none);
  PrivateRandom(0).fill(probes.memptr(), probes.n_elem);
  arma::mat images(v.cols, kProbes, arma::fill::zeros);
  sum_over_slabs(v.rows, 2048, images, [&](Range slab, const View& partial) {
    for_each_piece(slab, 512, [&](Range rows) {
      const View panel = v.row_block(rows);
      multiply(transposed(panel), product(panel, probes), partial, Update::kAdd);
    });
  });
  for (Index i = 0; i < images.n_elem; ++i) images[i] -= probes[i];
  std::vector<double> squares(v.cols);
  add_row_squares(images, squares.data());
  // A probe's entries have variance 1/3.
  return std::sqrt(3.0 * *std::max_element(squares.begin(), squares.end()) / kProbes);
}

}  // namespace loadstone
