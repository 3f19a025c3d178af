#include "estimate/distance.h"

#include "linalg/cholesky.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace loadstone {
namespace {

void measure_directly(const Data& data, const Operand& rotation, const Operand& scores,
                      std::vector<double>& squares) {
  std::fill(squares.begin(), squares.end(), 0.0);
  parallel_pieces({0, data.rows()}, 240, [&](Range rows) {
    arma::mat weights = to_matrix(scores.row_block(rows));
    weights /= data.scaling().unit;
    for_each_piece({0, data.cols()}, 256, [&](Range cols) {
      checkpoint();
      arma::mat residuals = to_matrix(Operand(data).block(rows, cols));
      multiply(weights, rotation.row_block(cols).t(), residuals, Update::kSubtract);
      add_row_squares(residuals, &squares[rows.first]);
    });
  });
}

std::vector<double> orthogonal_distances(const Data& data, const Operand& rotation,
                                         const Operand& scores) {
  // |x|^2 - |t|^2 takes one read of the data, but cancels if little is left.
  constexpr double kLeastShare = 1e-6;
  const double unit = data.scaling().unit;
  std::vector<double> squares = data.row_squares(Side::kTall);
  std::vector<double> explained(squares.size());
  add_row_squares(scores, explained.data());
  double total = 0.0;
  double left = 0.0;
  for (Index i = 0; i < squares.size(); ++i) {
    const double whole = squares[i];
    squares[i] = std::max(whole - explained[i] / unit / unit, 0.0);
    if (std::isnan(whole)) continue;
    total += whole;
    left += squares[i];
  }
  if (left < kLeastShare * total) measure_directly(data, rotation, scores, squares);
  for (double& value : squares) value = std::sqrt(value) * unit;
  return squares;
}

}  // namespace

// Whether V'V leaves a vector in no special direction as it is.
bool is_orthonormal(const Operand& rotation) {
  arma::vec probe(rotation.cols());
  PrivateRandom(1).fill(probe.memptr(), probe.n_elem);
  const arma::mat image = product(rotation.t(), product(rotation, probe));
  return arma::approx_equal(image, probe, "absdiff", 1e-11);
}

arma::mat orthonormalizer(const Operand& rotation) {
  arma::mat factor = gram(rotation);
  if (!cholesky(factor)) throw Failure("altered");
  return invert_upper(factor);
}

std::vector<double> distances(const Data& data, const Operand& rotation, const Operand& scores) {
  if (is_orthonormal(rotation)) return orthogonal_distances(data, rotation, scores);
  const arma::mat turn = orthonormalizer(rotation);
  return orthogonal_distances(data, product(rotation, turn), product(scores, turn));
}

std::vector<double> row_norms(const Operand& a, const std::vector<double>& further) {
  std::vector<double> norms(a.rows());
  for (Index i = 0; i < a.rows(); ++i) norms[i] = further[i] * further[i];
  add_row_squares(a, norms.data());
  for (Index i = 0; i < a.rows(); ++i) {
    if (norms[i] > 1e-280 && norms[i] < HUGE_VAL) {
      norms[i] = std::sqrt(norms[i]);
      continue;
    }
    norms[i] = std::abs(further[i]);
    for (Index j = 0; j < a.cols(); ++j) norms[i] = std::hypot(norms[i], *a.stored(i, j));
  }
  return norms;
}

}  // namespace loadstone
