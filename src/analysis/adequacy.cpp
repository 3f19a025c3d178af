#include "analysis/adequacy.h"

#include "linalg/cholesky.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// Scales to a unit diagonal, and returns each column's sum of squares off the diagonal.
arma::vec to_unit_diagonal(arma::mat& m) {
  const arma::vec inverse = 1.0 / arma::sqrt(m.diag());
  arma::vec squares(m.n_cols);
  for (Index j = 0; j < m.n_cols; ++j) {
    m.col(j) %= inverse;
    m.col(j) *= inverse[j];
    m.at(j, j) = 0.0;
    squares[j] = dot(m.colptr(j), m.colptr(j), m.n_rows);
    m.at(j, j) = 1.0;
  }
  return squares;
}

}  // namespace

Adequacy sampling_adequacy(const Operand& covariance) {
  arma::mat r = to_matrix(covariance);
  const arma::vec correlated = to_unit_diagonal(r);
  // Column j of the factor, above its diagonal, holds what the earlier variables explain
  // of variable j. That holds also for the column at which the factorisation stops.
  cholesky(r);
  constexpr double kLeastShare = 1e-11;
  for (Index j = 0; j < r.n_cols; ++j) {
    const double left = 1.0 - dot(r.colptr(j), r.colptr(j), j);
    if (!(left > kLeastShare)) throw Failure("dependent", j);
  }
  const arma::mat inverse_factor = invert_upper(r);
  arma::mat precision = gram(transposed(inverse_factor));
  const arma::vec partial = to_unit_diagonal(precision);
  return {arma::accu(correlated) / arma::accu(correlated + partial),
          correlated / (correlated + partial), 2.0 * arma::accu(arma::log(r.diag()))};
}

// A sum over the rows that i and j share is that over all rows, less those over the gaps
// of i and of j, plus that over their common gaps.
double fewest_shared_rows(const std::vector<Index>& rows, const std::vector<Index>& columns,
                          const std::vector<double>& weights, Index variables) {
  std::vector<std::vector<Index>> gaps_of_row(weights.size());
  for (Index i = 0; i < rows.size(); ++i) gaps_of_row[rows[i]].push_back(columns[i]);
  const auto shared_sums = [&](const arma::vec& terms) {
    arma::mat common(variables, variables, arma::fill::zeros);
    for (Index row = 0; row < terms.n_elem; ++row) {
      if (row % 256 == 0) checkpoint();
      for (const Index j : gaps_of_row[row]) {
        for (const Index i : gaps_of_row[row]) common.at(i, j) += terms[row];
      }
    }
    const arma::vec own = common.diag();
    common.each_col() -= own;
    common.each_row() += arma::accu(terms) - own.t();
    return common;
  };
  const arma::vec w = arma::vec(weights) / arma::vec(weights).max();
  arma::mat sizes = arma::square(shared_sums(w)) / shared_sums(arma::square(w));
  return sizes.replace(arma::datum::nan, 0.0).min();
}

}  // namespace loadstone
