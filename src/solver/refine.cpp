#include "solver/refine.h"

#include "linalg/svd.h"
#include "linalg/symmetric_eigen.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

// Forming A'A puts an error of about eps s_1^2 into every eigenvalue. Split the
// eigenvectors into resolved W_1 and unresolved W_2. The scores T_2 = A W_2 are
// short, so their cross-product carries errors relative to their own lengths,
// and its factor yields the small singular values.
namespace loadstone {
namespace {

struct ScoreProducts {
  arma::mat cross;  // T_1'T_2
  arma::mat own;    // T_2'T_2
};

// One read of A, without storing the scores.
ScoreProducts score_products(const Operand& a, const View& w1, const View& w2) {
  // W_1'(A'T_2) is cheaper than (A W_1)'T_2 unless W_1 is the narrower.
  const bool form_t1 = w1.cols < w2.cols;
  const Range upper{0, form_t1 ? w1.cols : a.cols()};
  const Range lower{upper.size, w2.cols};
  const Index panel_rows = a.cols() < 256 ? 480 : std::min<Index>(a.cols(), 1920);
  arma::mat sums(lower.end(), w2.cols, arma::fill::zeros);
  sum_over_slabs(a.rows(), 4 * panel_rows, sums, [&](Range slab, const View& partial) {
    for_each_piece(slab, panel_rows, [&](Range rows) {
      checkpoint();
      const Operand panel = a.row_block(rows);
      const arma::mat t1 = product(panel, w1.column_block({0, form_t1 ? w1.cols : 0}));
      const arma::mat t2 = product(panel, w2);
      multiply(form_t1 ? transposed(t1) : panel.t(), t2, partial.row_block(upper), Update::kAdd);
      multiply_lower(transposed(t2), t2, partial.row_block(lower), Update::kAdd);
    });
  });
  mirror_lower(View(sums).row_block(lower));
  const Operand left = Operand(sums).row_block(upper);
  return {form_t1 ? to_matrix(left) : product(transposed(w1), left),
          to_matrix(Operand(sums).row_block(lower))};
}

// Whether A W_2 is rounding noise, judged from a block of random mixtures of its
// columns. The estimate is of its Frobenius norm, which bounds every singular value.
bool is_null_space(const Operand& a, const View& w2, double largest) {
  constexpr double kNoise = 5e-14;
  arma::mat probes(w2.cols, kBlockWidth, arma::fill::none);
  PrivateRandom(0).fill(probes.memptr(), probes.n_elem);
  const arma::mat images = product(a, product(w2, probes));
  return length(images.memptr(), images.n_elem) * std::sqrt(3.0 / kBlockWidth) <= kNoise * largest;
}

void sort_decreasing(Spectrum& spectrum) {
  if (std::is_sorted(spectrum.values.begin(), spectrum.values.end(), std::greater<>())) return;
  const arma::uvec order = arma::stable_sort_index(spectrum.values, "descend");
  spectrum.values = spectrum.values(order).eval();
  spectrum.vectors = spectrum.vectors.cols(order).eval();
}

}  // namespace

Index count_resolved(const arma::vec& eigenvalues, double entry_error) {
  // An error e in s^2 is an error e / (2 s) in s. Allow half of the promised 1e-12 s_1.
  constexpr double kPermittedError = 5e-13;
  const double largest = eigenvalues[0];
  if (largest <= 0.0) return 0;
  const double error = 4.0 * kEpsilon * largest + entry_error;
  const double least = error / (2.0 * kPermittedError * std::sqrt(largest));
  Index resolved = 1;
  while (resolved < eigenvalues.n_elem && eigenvalues[resolved] >= least * least) ++resolved;
  return resolved;
}

void refine(const Operand& a, Index resolved, Spectrum& spectrum) {
  const Range rest{resolved, a.cols() - resolved};
  const View w1 = View(spectrum.vectors).column_block({0, resolved});
  const View w2 = View(spectrum.vectors).column_block(rest);
  // Low-rank data would otherwise pay for the SVD of a large block of noise.
  if (rest.size >= 64 && is_null_space(a, w2, spectrum.values[0])) {
    spectrum.values.tail(rest.size).zeros();
    return;
  }
  ScoreProducts products = score_products(a, w1, w2);
  const arma::vec norms = arma::sqrt(products.own.diag());

  // The angles H = S_1^-2 T_1'T_2 make T_2 - T_1 H orthogonal to T_1. They are
  // below 1e-9, so the rotation (W_1 + W_2 H', W_2 - W_1 H) is exact to rounding.
  arma::mat angles = products.cross;
  angles.each_col() /= arma::square(spectrum.values.head(resolved));
  multiply(transposed(products.cross), angles, products.own, Update::kSubtract);
  arma::mat corrected = to_matrix(w2);
  multiply(w1, angles, corrected, Update::kSubtract);
  multiply(w2, transposed(angles), w1, Update::kAdd);

  const Svd svd = thin_svd(semidefinite_factor(products.own, norms));
  multiply(corrected, svd.right, w2);
  spectrum.values.tail(rest.size) = svd.values;
  sort_decreasing(spectrum);
}

}  // namespace loadstone
