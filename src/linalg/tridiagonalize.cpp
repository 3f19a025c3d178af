#include "linalg/tridiagonalize.h"

#include "linalg/householder.h"
#include "runtime/parallel.h"

// The blocked reduction of Dongarra, Hammarling and Sorensen (1989).
namespace loadstone {
namespace {

constexpr Index kPieces = 4;

// y = A x from the lower triangle. `partials` has kPieces columns.
void symmetric_product(const View& a, const double* x, double* y, const View& partials) {
  constexpr Index kMinParallelOrder = 256;
  const Kernels& simd = kernels();
  const Index order = a.rows;
  std::fill_n(y, order, 0.0);
  if (order < kMinParallelOrder) {
    simd.add_symmetric_product(a.data, a.stride, order, {0, order}, x, y);
    return;
  }
  // Columns from order (1 - sqrt(1 - q)) on hold the share 1 - q of a triangle.
  const auto boundary = [&](Index piece) {
    const double rest = std::sqrt(1.0 - static_cast<double>(piece) / kPieces);
    return order - static_cast<Index>(static_cast<double>(order) * rest);
  };
  parallel_for(kPieces, [&](Index piece) {
    const Index first = boundary(piece);
    std::fill_n(partials.column(piece), order, 0.0);
    simd.add_symmetric_product(a.data, a.stride, order, {first, boundary(piece + 1) - first}, x,
                               partials.column(piece));
  });
  const double minus_ones[kPieces] = {-1.0, -1.0, -1.0, -1.0};
  simd.subtract_product(partials.data, partials.stride, order, kPieces, minus_ones, y);
}

// Reduces the columns `panel` of A. The update A -= sum(v w' + w v') is owed to
// the rest of A; `pairs` collects its vectors as v_0, w_0, v_1, w_1, ...
void reduce_panel(const View& a, Range panel, const View& pairs, const View& partials,
                  Tridiagonal& out) {
  const Kernels& simd = kernels();
  std::vector<double> weights(pairs.cols);
  for (Index j = panel.first; j < panel.end(); ++j) {
    const Index owed = 2 * (j - panel.first);
    const Range below{j + 1, a.rows - j - 1};
    for (Index c = 0; c < owed; ++c) weights[c] = pairs(j, c ^ 1U);
    simd.subtract_product(&pairs(j, 0), pairs.stride, below.size + 1, owed, weights.data(),
                          &a(j, j));
    out.diagonal[j] = a(j, j);

    double* const v = &a(below.first, j);
    const double tau = make_reflector(v[0], v + 1, below.size - 1);
    out.tau[j] = tau;
    out.off_diagonal[j] = v[0];
    v[0] = 1.0;
    std::fill_n(a.column(j), below.first, 0.0);
    std::copy_n(v, below.size, &pairs(below.first, owed));

    // w = tau A v - (tau^2 v'A v / 2) v
    double* const w = &pairs(below.first, owed + 1);
    const double* const earlier = &pairs(below.first, 0);
    symmetric_product(a.block(below, below), v, w, partials);
    simd.project(earlier, pairs.stride, below.size, owed, v, weights.data());
    for (Index c = 0; c < owed; c += 2) std::swap(weights[c], weights[c + 1]);
    simd.subtract_product(earlier, pairs.stride, below.size, owed, weights.data(), w);
    const double along = 0.5 * tau * dot(w, v, below.size);
    for (Index i = 0; i < below.size; ++i) w[i] = tau * (w[i] - along * v[i]);
  }
}

// The upper triangle T with H_1 ... H_b = I - V T V' (Schreiber and Van Loan, 1989).
arma::mat block_reflector(const Operand& v, const double* tau) {
  const arma::mat overlaps = gram(v);
  arma::mat t(v.cols(), v.cols(), arma::fill::zeros);
  for (Index j = 0; j < v.cols(); ++j) {
    kernels().subtract_product(t.memptr(), t.n_rows, j, j, overlaps.colptr(j), t.colptr(j));
    t(j, j) = 1.0;
    View(t).scale_column(j, tau[j]);
  }
  return t;
}

}  // namespace

Tridiagonal tridiagonalize(arma::mat a) {
  const Index n = a.n_rows;
  const Index step = n < 256 ? 8 : 24;
  Tridiagonal out{arma::vec(n), arma::vec(n), arma::mat(), arma::vec(n)};
  arma::mat pairs(n, 2 * step);
  arma::mat swapped(n, 2 * step);
  arma::mat partials(round_up(n, 8), kPieces);
  for_each_piece({0, n - 1}, step, [&](Range panel) {
    checkpoint();
    reduce_panel(a, panel, pairs, partials, out);
    const Range rest{panel.end(), n - panel.end()};
    const Range owed{0, 2 * panel.size};
    for (Index c = 0; c < owed.size; ++c) {
      std::copy_n(&pairs(rest.first, c ^ 1U), rest.size, &swapped(rest.first, c));
    }
    multiply_lower(View(pairs).block(rest, owed), transposed(View(swapped).block(rest, owed)),
                   View(a).block(rest, rest), Update::kSubtract);
  });
  out.diagonal[n - 1] = a(n - 1, n - 1);
  out.reflectors = std::move(a);
  return out;
}

void apply_reflectors(const Tridiagonal& reduced, const View& z) {
  const Index n = z.rows;
  const Index step = n < 96 ? 12 : (n < 768 ? 48 : 96);
  for (Index block = ceil_div(n - 1, step); block-- > 0;) {
    const Range cols = Range{0, n - 1}.piece(block, step);
    const Range rows{cols.first + 1, n - cols.first - 1};
    const Operand v = Operand(reduced.reflectors).block(rows, cols);
    const arma::mat t = block_reflector(v, reduced.tau.memptr() + cols.first);
    const View target = z.row_block(rows);
    // Z -= V ((Z'V) T')'
    const arma::mat weights = product(product(transposed(target), v), transposed(t));
    multiply(v, transposed(weights), target, Update::kSubtract);
  }
}

}  // namespace loadstone
