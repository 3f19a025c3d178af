#include "linalg/symmetric_eigen.h"

#include "linalg/tridiagonal_eigen.h"
#include "linalg/tridiagonalize.h"

namespace loadstone {

Eigen symmetric_eigen(arma::mat a, Index count) {
  const Index n = a.n_rows;
  double largest = 0.0;
  for (Index j = 0; j < n; ++j) {
    for (Index i = j; i < n; ++i) largest = std::max(largest, std::abs(a.at(i, j)));
  }
  const double unit = binary_unit(largest);
  a *= 1.0 / unit;

  Tridiagonal reduced = tridiagonalize(std::move(a));
  arma::mat z = uninitialized(count > 0 ? n : 0, n);
  z.zeros();
  const auto solve = count > 0 ? tridiagonal_eigen : tridiagonal_ql;
  solve(reduced.diagonal.memptr(), reduced.off_diagonal.memptr(), z);

  const arma::uvec order = arma::stable_sort_index(reduced.diagonal, "descend");
  Eigen result{reduced.diagonal(order) * unit, uninitialized(n, count)};
  for (Index j = 0; j < count; ++j) std::copy_n(z.colptr(order[j]), n, result.vectors.colptr(j));
  if (count > 0) apply_reflectors(reduced, result.vectors);
  return result;
}

arma::mat semidefinite_factor(const arma::mat& g, const arma::vec& norms) {
  // G = D S D and S = Q L Q' give F = sqrt(L) Q' D.
  const Index n = g.n_rows;
  arma::mat scaled(n, n, arma::fill::zeros);
  for (Index j = 0; j < n; ++j) {
    for (Index i = j; i < n; ++i) {
      if (norms[i] > 0.0 && norms[j] > 0.0) scaled.at(i, j) = g.at(i, j) / norms[i] / norms[j];
    }
  }
  const Eigen eigen = symmetric_eigen(std::move(scaled));
  const arma::vec roots = arma::sqrt(arma::clamp(eigen.values, 0.0, arma::datum::inf));
  arma::mat factor(n, n, arma::fill::none);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i) factor.at(i, j) = roots[i] * eigen.vectors.at(j, i) * norms[j];
  }
  return factor;
}

}  // namespace loadstone
