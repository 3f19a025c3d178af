#include "solver/refine.h"

#include "data/data.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

// An eigensolver errs by eps s_1^2 in every eigenvalue of A'A. Split the eigenvectors into
// resolved W_1 and unresolved W_2, and solve again for W_2'A'A W_2, whose norm is far smaller:
// each such level gains three digits or more. Where the spread comes from the units of the
// columns, the formed A'A still holds those digits. Otherwise one more read of A recovers them,
// since the scores T_2 = A W_2 are short and their cross-product errs relative to their lengths.
namespace loadstone {
namespace {

// An error e in s^2 is an error e / (2 s) in s. It may be half of the promised 1e-12 s_1, and 1e-8
// of s itself, which keeps the angles between the levels small.
bool is_resolved(double square, double error, double largest) {
  const double value = std::sqrt(std::max(square, 0.0));
  const double negligible = 1e-40 * largest;
  return error <=
         std::max(2.0 * value * std::min(5e-13 * largest, 1e-8 * value), negligible * negligible);
}

// For each vector w from `first` on, the most that the errors of the entries add to w'G w, for it
// or for a later one.
std::vector<double> inherited_errors(const arma::vec& errors, const arma::mat& w, Index first) {
  std::vector<double> inherited(w.n_cols);
  parallel_pieces({first, w.n_cols - first}, ceil_div(Index{1} << 16U, w.n_rows), [&](Range cols) {
    for (Index j = cols.first; j < cols.end(); ++j) {
      const Segment column{w.colptr(j)};
      PowerSums sums;
      kernels().power_sums(&column, errors.memptr(), w.n_rows, &sums);
      inherited[j] = sums.square;
    }
  });
  for (Index j = w.n_cols - 1; j > first; --j)
    inherited[j - 1] = std::max(inherited[j - 1], inherited[j]);
  return inherited;
}

struct Split {
  Split(Eigen& eigen, Index resolved)
      : w1(View(eigen.vectors).column_block({0, resolved})),
        w2(View(eigen.vectors).column_block({resolved, eigen.vectors.n_cols - resolved})),
        squares(eigen.values.memptr()) {}

  View w1;
  View w2;
  double* squares;
};

struct ScoreProducts {
  arma::mat cross;  // T_1'T_2
  arma::mat own;    // T_2'T_2
};

ScoreProducts products_from_gram(const arma::mat& g, const Split& split) {
  const arma::mat images = product(g, split.w2);
  arma::mat own = uninitialized(split.w2.cols, split.w2.cols);
  multiply_lower(transposed(split.w2), images, own, Update::kAssign);
  mirror_lower(own);
  return {product(transposed(split.w1), images), std::move(own)};
}

// One read of A, without storing the scores.
ScoreProducts products_from_data(const Operand& a, const Split& split) {
  const View& w1 = split.w1;
  const View& w2 = split.w2;
  // W_1'(A'T_2) is cheaper than (A W_1)'T_2 unless W_1 is the narrower.
  const bool form_t1 = w1.cols < w2.cols;
  const Range upper{0, form_t1 ? w1.cols : a.cols()};
  const Range lower{upper.size, w2.cols};
  // Threads share out the panels of a narrow A, and the products of a wide one.
  const bool narrow = a.cols() < 256;
  const Index panel_rows = narrow ? 480 : 1920;
  arma::mat sums(lower.end(), w2.cols, arma::fill::zeros);
  sum_over_slabs(
      a.rows(), narrow ? 4 * panel_rows : a.rows(), sums, [&](Range slab, const View& partial) {
        for_each_piece(slab, panel_rows, [&](Range rows) {
          checkpoint();
          const Operand panel = a.row_block(rows);
          const arma::mat t1 = product(panel, w1.column_block({0, form_t1 ? w1.cols : 0}));
          const arma::mat t2 = product(panel, w2);
          multiply(form_t1 ? transposed(t1) : panel.t(), t2, partial.row_block(upper),
                   Update::kAdd);
          multiply_lower(transposed(t2), t2, partial.row_block(lower), Update::kAdd);
        });
      });
  mirror_lower(View(sums).row_block(lower));
  const Operand left = Operand(sums).row_block(upper);
  return {form_t1 ? to_matrix(left) : product(transposed(w1), left),
          to_matrix(Operand(sums).row_block(lower))};
}

// The angles H = S_1^-2 T_1'T_2 make T_2 - T_1 H orthogonal to T_1. They are below 1e-8, so the
// rotation (W_1 + W_2 H', W_2 - W_1 H) is exact to rounding. Turns W_1 and the products, and
// returns the turned W_2.
arma::mat separate(const Split& split, ScoreProducts& products) {
  arma::mat angles = uninitialized(split.w1.cols, split.w2.cols);
  for (Index j = 0; j < angles.n_cols; ++j) {
    for (Index i = 0; i < angles.n_rows; ++i)
      angles.at(i, j) = products.cross.at(i, j) / split.squares[i];
  }
  multiply(transposed(products.cross), angles, products.own, Update::kSubtract);
  arma::mat turned = to_matrix(split.w2);
  multiply(split.w1, angles, turned, Update::kSubtract);
  multiply(split.w2, transposed(angles), split.w1, Update::kAdd);
  return turned;
}

void replace_unresolved(const Split& split, const arma::mat& basis, const Eigen& within) {
  multiply(basis, within.vectors, split.w2);
  std::copy_n(within.values.memptr(), split.w2.cols, split.squares + split.w1.cols);
}

double norm_of(const Eigen& eigen) { return std::max(eigen.values.front(), -eigen.values.back()); }

// Solves level after level while G has digits to give, and returns how many values are resolved.
// If A can be read instead, a level must promise to resolve half of the rest.
Index descend(const FormedGram& gram, double error, Accuracy accuracy, bool has_data,
              Eigen& eigen) {
  const arma::vec& squares = eigen.values;
  for (Index resolved = 0;;) {
    const std::vector<double> inherited = inherited_errors(gram.errors, eigen.vectors, resolved);
    while (resolved < accuracy.count &&
           is_resolved(squares[resolved], error + inherited[resolved], accuracy.largest)) {
      ++resolved;
    }
    if (resolved == accuracy.count || error <= 4.0 * inherited[resolved]) return resolved;
    const Index middle = (resolved + accuracy.count) / 2;
    if (has_data &&
        !is_resolved(std::max(squares[middle], error), inherited[middle], accuracy.largest)) {
      return resolved;
    }
    const Split split(eigen, resolved);
    ScoreProducts products = products_from_gram(gram.matrix, split);
    const arma::mat basis = separate(split, products);
    const Eigen within = symmetric_eigen(std::move(products.own));
    replace_unresolved(split, basis, within);
    error = eigensolver_error(norm_of(within)) + inherited[resolved];
  }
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

}  // namespace

Index count_resolved(const arma::vec& eigenvalues, double error, double largest) {
  Index resolved = 0;
  while (resolved < eigenvalues.n_elem && is_resolved(eigenvalues[resolved], error, largest))
    ++resolved;
  return resolved;
}

void refine(const Operand& a, const FormedGram& gram, double error, Accuracy accuracy,
            Eigen& eigen) {
  const Index resolved = descend(gram, error, accuracy, true, eigen);
  if (resolved == accuracy.count) return;
  const Split split(eigen, resolved);
  // Low-rank data would otherwise pay for the decomposition of a large block of noise.
  if (split.w2.cols >= 64 && is_null_space(a, split.w2, accuracy.largest)) {
    std::fill_n(split.squares + resolved, split.w2.cols, 0.0);
    return;
  }
  ScoreProducts products = products_from_data(a, split);
  FormedGram own{{}, arma::vec(split.w2.cols)};
  for (Index j = 0; j < split.w2.cols; ++j)
    own.errors[j] = gram_error(View(products.own).block({j, 1}, {j, 1}));
  const arma::mat basis = separate(split, products);
  own.matrix = std::move(products.own);
  Eigen within = symmetric_eigen(own.matrix);
  descend(own, eigensolver_error(norm_of(within)), {accuracy.count - resolved, accuracy.largest},
          false, within);
  replace_unresolved(split, basis, within);
}

}  // namespace loadstone
