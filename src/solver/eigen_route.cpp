#include "solver/eigen_route.h"

#include "linalg/eigensolver.h"
#include "runtime/sorting.h"
#include "solver/dominant.h"
#include "solver/refine.h"

namespace loadstone {
namespace {

// Below this order, a whole decomposition costs too little to be worth avoiding.
constexpr Index kLargeOrder = 256;

struct Request {
  Index order;  // of the eigenvalues that count, from the largest down
  Index accurate;
  Index vectors;
  double largest;  // singular value, if that is not one of these
};

double largest_diagonal(const arma::mat& g) {
  double largest = std::numeric_limits<double>::min();
  for (Index j = 0; j < g.n_rows; ++j) largest = std::max(largest, g.at(j, j));
  return largest;
}

// The errors of a column's entries are in proportion to its length.
arma::vec column_errors(const arma::mat& g, double largest_error) {
  arma::vec errors(g.n_rows);
  const double longest = largest_diagonal(g);
  for (Index j = 0; j < g.n_rows; ++j) errors[j] = largest_error * (std::abs(g.at(j, j)) / longest);
  return errors;
}

// Compressed storage centres its cross-product afterwards, and so errs in proportion to the
// uncentred squares. For rows, only the largest error is known.
arma::vec formed_errors(const Data& data, Side side, const arma::mat& g, double largest_error) {
  arma::vec errors = column_errors(g, largest_error);
  if (data.costs(side).entries >= static_cast<double>(data.rows() * data.cols())) return errors;
  const Scaling& scaling = data.scaling();
  const double rate = largest_error / largest_diagonal(g) * data.table().size().weight;
  for (Index j = 0; j < errors.n_elem; ++j) {
    if (side == Side::kWide) {
      errors[j] = largest_error;
    } else {
      const double offset = scaling.center[j].high * scaling.factor[j];
      errors[j] = std::min(largest_error, errors[j] + rate * offset * offset);
    }
  }
  return errors;
}

// All the values of `request`, and its vectors or more, perhaps slightly out of order.
Eigen solve(const Operand& a, FormedGram gram, const Request& request) {
  const Index n = request.order;
  const Eigensolver solver(tridiagonalize(gram.matrix));
  const std::vector<double>& all = solver.values();
  Eigen result{arma::vec(all.data(), n), {}};
  const double largest = std::max(request.largest, std::sqrt(std::abs(all[0])));
  const double solver_error = eigensolver_error(std::max(all.front(), -all.back()));
  const double error = solver_error + *std::max_element(gram.errors.begin(), gram.errors.end());
  const Index resolved = count_resolved(result.values, error, largest);
  if (resolved >= request.accurate) {
    gram.matrix.reset();
    result.vectors = uninitialized(a.cols(), request.vectors);
    solver.write_leading(result.vectors);
    return result;
  }
  // Refining without some resolved vectors leaves error^2 / value in the squares of the rest,
  // which matters only to those near zero.
  const bool may_skip = n >= kLargeOrder && all[request.accurate - 1] > 16.0 * error;
  const Index skipped = may_skip ? resolved - std::min(request.vectors, resolved) : 0;
  const Index leading = resolved - skipped;
  Eigen held{arma::vec(n - skipped), uninitialized(a.cols(), n - skipped)};
  std::vector<Index> positions(n - skipped);
  for (Index j = 0; j < positions.size(); ++j) {
    positions[j] = j < leading ? j : j + skipped;
    held.values[j] = all[positions[j]];
  }
  solver.write_vectors(positions, held.vectors);
  refine(a, gram, solver_error, {request.accurate - skipped, largest}, held);
  for (Index j = 0; j < positions.size(); ++j) result.values[positions[j]] = held.values[j];
  result.vectors = std::move(held.vectors);
  return result;
}

// G becomes (I - V V') G (I - V V') - shift V V', which is G - V B' - B V' for
// B = G V - V (V'G V - shift I) / 2. The negative eigenvalue keeps V apart from the null space.
void set_aside(const arma::mat& v, double shift, FormedGram& gram) {
  arma::mat b = product(gram.matrix, v);
  arma::mat inner = product(transposed(v), b);
  for (Index j = 0; j < v.n_cols; ++j) {
    inner.at(j, j) -= shift;
    for (Index i = 0; i < v.n_rows; ++i)
      gram.errors[i] += kEpsilon * shift * v.at(i, j) * v.at(i, j);
  }
  scale_vector(inner.memptr(), inner.n_elem, 0.5);
  multiply(v, inner, b, Update::kSubtract);
  multiply(v, transposed(b), gram.matrix, Update::kSubtract);
  multiply(b, transposed(v), gram.matrix, Update::kSubtract);
}

// Without its dominant components, A'A is resolved in one decomposition instead of two.
Eigen solve_beside(const Dominant& dominant, arma::mat storage, const Request& request) {
  const Index count = dominant.values.n_elem;
  FormedGram formed{std::move(storage), {}};
  gram(dominant.rest, formed.matrix);
  formed.errors = column_errors(formed.matrix, gram_error(formed.matrix));
  const double least_shift = 1e-60 * dominant.values[0] * dominant.values[0];
  set_aside(dominant.vectors, std::max(largest_diagonal(formed.matrix), least_shift), formed);
  const auto after = [&](Index wanted) { return wanted - std::min(wanted, count); };
  const Eigen rest = solve(
      dominant.rest, std::move(formed),
      {after(request.order), after(request.accurate), after(request.vectors), dominant.values[0]});
  Eigen whole{arma::vec(request.order),
              uninitialized(rest.vectors.n_rows, count + rest.vectors.n_cols)};
  for (Index j = 0; j < request.order; ++j)
    whole.values[j] = j < count ? dominant.values[j] * dominant.values[j] : rest.values[j - count];
  copy(dominant.vectors, View(whole.vectors).column_block({0, count}));
  copy(rest.vectors, View(whole.vectors).column_block({count, rest.vectors.n_cols}));
  return whole;
}

// Takes square roots, and sorts the values and the first `vectors` vectors.
Spectrum as_spectrum(Side side, Eigen eigen, Index vectors) {
  for (double& value : eigen.values) value = std::sqrt(std::abs(value));
  const Index candidates =
      eigen.vectors.n_cols == eigen.values.n_elem ? eigen.values.n_elem : vectors;
  const std::vector<Index> order =
      sorted_positions(candidates, [&](Index j) { return -eigen.values[j]; });
  if (eigen.vectors.n_cols > vectors || !std::is_sorted(order.begin(), order.end())) {
    arma::mat sorted = uninitialized(eigen.vectors.n_rows, vectors);
    for (Index j = 0; j < vectors; ++j)
      std::copy_n(eigen.vectors.colptr(order[j]), sorted.n_rows, sorted.colptr(j));
    eigen.vectors = std::move(sorted);
  }
  std::sort(eigen.values.begin(), eigen.values.end(), std::greater<>());
  return {side, Route::kEigen, std::move(eigen.values), std::move(eigen.vectors)};
}

}  // namespace

Spectrum decompose_by_eigen(const Data& data, Side side, Index accurate, Index vectors) {
  const Operand a = data.oriented(side);
  const Index n = a.cols();
  const Request request{n, accurate, vectors, 0.0};
  arma::mat g = uninitialized(n, n);
  const double entry_error = data.gram(side, g);
  // Setting dominant components aside takes a second A'A, which a long A does not repay.
  if (n >= kLargeOrder && a.rows() <= 6 * n) {
    if (const std::optional<Dominant> dominant = find_dominant(a, g))
      return as_spectrum(side, solve_beside(*dominant, std::move(g), request), vectors);
  }
  arma::vec errors = formed_errors(data, side, g, entry_error);
  return as_spectrum(side, solve(a, {std::move(g), std::move(errors)}, request), vectors);
}

Spectrum decompose_by_eigen(const Operand& a, arma::mat g) {
  const Index n = a.cols();
  arma::vec errors = column_errors(g, gram_error(g));
  return as_spectrum(Side::kTall, solve(a, {std::move(g), std::move(errors)}, {n, n, n, 0.0}), n);
}

}  // namespace loadstone
