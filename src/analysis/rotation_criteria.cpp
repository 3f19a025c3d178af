#include "analysis/rotation_criteria.h"

#include "linalg/cholesky.h"

// Throughout, S holds the squared loadings, so dQ/dL = 2 L o dQ/dS.
namespace loadstone {
namespace {

// Q = <S, W> / 4, where W is a symmetric linear map of S.
Complexity quartic(const arma::mat& loadings, const arma::mat& mapped) {
  arma::mat gradient = loadings % mapped;
  return {0.25 * dot(loadings.memptr(), gradient.memptr(), loadings.n_elem), std::move(gradient)};
}

// For each entry, the sum of the others in its row.
arma::mat rest_of_row(const arma::mat& squares) {
  return arma::repmat(arma::sum(squares, 1), 1, squares.n_cols) - squares;
}

// Logarithms that are finite at zero, so that 0 log 0 is 0.
arma::mat finite_log(const arma::mat& values) {
  return arma::log(values + std::numeric_limits<double>::min());
}

// The entropy H of the shares e = w / sum(w), and dH/dw = -(log e + H) / sum(w).
Complexity entropy_of(const arma::mat& weights) {
  const double total = arma::accu(weights);
  const arma::mat logs = finite_log(weights / total);
  const double entropy = -arma::accu(weights % logs) / total;
  return {entropy, (logs + entropy) / -total};
}

// (LL' o LL') S, without the matrix of order p: entry (i, j) is l_i' (L' diag(s_j) L) l_i.
arma::mat weigh_by_squared_correlations(const arma::mat& loadings) {
  arma::mat weighed(arma::size(loadings));
  for (Index j = 0; j < loadings.n_cols; ++j) {
    const arma::mat scaled = loadings.each_col() % loadings.col(j);
    weighed.col(j) = arma::sum(product(loadings, gram(scaled)) % loadings, 1);
  }
  return weighed;
}

}  // namespace

// Products of squares within rows, after taking gamma times the mean off each column.
Complexity oblimin(const arma::mat& loadings, double gamma) {
  arma::mat others = rest_of_row(arma::square(loadings));
  const arma::rowvec means = arma::sum(others, 0) / static_cast<double>(others.n_rows);
  others.each_row() -= gamma * means;
  return quartic(loadings, others);
}

// Products of squares within rows, with weight 1 - kappa, and within columns, with kappa.
Complexity crawford_ferguson(const arma::mat& loadings, double kappa) {
  const arma::mat squares = arma::square(loadings);
  arma::mat others = (1.0 - kappa) * rest_of_row(squares) - kappa * squares;
  others.each_row() += kappa * arma::sum(squares, 0);
  return quartic(loadings, others);
}

// Yates: the sum over rows of the geometric mean of s + delta.
Complexity geomin(const arma::mat& loadings, double delta) {
  const auto k = static_cast<double>(loadings.n_cols);
  const arma::mat padded = arma::square(loadings) + delta;
  const arma::vec means = arma::exp(arma::sum(arma::log(padded), 1) / k);
  arma::mat gradient = (2.0 / k) * loadings / padded;
  gradient.each_col() %= means;
  return {arma::accu(means), std::move(gradient)};
}

// Kiers: the sum of the `zeros` smallest squares.
Complexity simplimax(const arma::mat& loadings, Index zeros) {
  std::vector<std::pair<double, Index>> squares(loadings.n_elem);
  for (Index i = 0; i < loadings.n_elem; ++i) squares[i] = {loadings[i] * loadings[i], i};
  const Index count = std::min<Index>(zeros, loadings.n_elem);
  std::nth_element(squares.data(), squares.data() + count, squares.data() + squares.size());
  arma::mat smallest(arma::size(loadings), arma::fill::zeros);
  for (Index i = 0; i < count; ++i) smallest[squares[i].second] = loadings[squares[i].second];
  return {dot(smallest.memptr(), smallest.memptr(), smallest.n_elem), 2.0 * smallest};
}

// Jennrich and Bentler: quartimin on all columns but the first, the general one.
Complexity bifactor(const arma::mat& loadings) {
  arma::mat groups = loadings;
  groups.col(0).zeros();
  return oblimin(groups, 0.0);
}

// Saunders: Q = -log(sum(s^2) / sum(s)^2), the kurtosis of all loadings.
Complexity oblimax(const arma::mat& loadings) {
  const arma::mat squares = arma::square(loadings);
  const double second = arma::accu(squares);
  const double fourth = dot(squares.memptr(), squares.memptr(), squares.n_elem);
  return {2.0 * std::log(second) - std::log(fourth),
          4.0 * loadings % (1.0 / second - squares / fourth)};
}

// Q = -log(det(M) / prod(diag(M))) / 4, with M = S'S.
Complexity bentler(const arma::mat& loadings) {
  const arma::mat squares = arma::square(loadings);
  arma::mat factor = gram(squares);
  const arma::vec diagonal = factor.diag();
  if (!cholesky(factor)) return {HUGE_VAL, arma::zeros(arma::size(loadings))};
  arma::mat slope = -gram(transposed(invert_upper(factor)));
  slope.diag() += 1.0 / diagonal;
  return {0.25 * arma::accu(arma::log(diagonal / arma::square(factor.diag()))),
          loadings % product(squares, slope)};
}

// McKeon: log k less the mutual information of rows and columns, with S as a table of counts.
Complexity infomax(const arma::mat& loadings) {
  const arma::mat squares = arma::square(loadings);
  Complexity cells = entropy_of(squares);
  const Complexity rows = entropy_of(arma::sum(squares, 1));
  const Complexity columns = entropy_of(arma::sum(squares, 0));
  cells.gradient.each_col() -= rows.gradient;
  cells.gradient.each_row() -= columns.gradient;
  return {std::log(static_cast<double>(loadings.n_cols)) + cells.value - rows.value - columns.value,
          2.0 * loadings % cells.gradient};
}

Complexity distance_to(const arma::mat& loadings, const arma::mat& target) {
  const arma::mat gap = loadings - target;
  return {dot(gap.memptr(), gap.memptr(), gap.n_elem), 2.0 * gap};
}

// Jennrich: Q = -sum(s log s) / 2.
Complexity minimum_entropy(const arma::mat& loadings) {
  const arma::mat squares = arma::square(loadings);
  const arma::mat logs = finite_log(squares);
  return {-0.5 * arma::accu(squares % logs), -loadings % (logs + 1.0)};
}

// The summed entropies within columns, over the entropy of the column sums.
Complexity mccammon(const arma::mat& loadings) {
  const arma::mat squares = arma::square(loadings);
  arma::mat slope(arma::size(loadings));
  double within = 0.0;
  for (Index j = 0; j < squares.n_cols; ++j) {
    const Complexity column = entropy_of(squares.col(j));
    within += column.value;
    slope.col(j) = column.gradient;
  }
  const Complexity between = entropy_of(arma::sum(squares, 0));
  const double ratio = within / between.value;
  slope.each_row() -= ratio * between.gradient;
  return {ratio, (2.0 / between.value) * loadings % slope};
}

// Comrey's first principle: variables that correlate share a component.
Complexity tandem_one(const arma::mat& loadings) {
  return quartic(loadings, -weigh_by_squared_correlations(loadings));
}

// His second: variables that do not correlate do not.
Complexity tandem_two(const arma::mat& loadings) {
  arma::mat weighed = -weigh_by_squared_correlations(loadings);
  weighed.each_row() += arma::sum(arma::square(loadings), 0);
  return quartic(loadings, weighed);
}

}  // namespace loadstone
