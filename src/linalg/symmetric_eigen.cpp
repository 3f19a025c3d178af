#include "linalg/symmetric_eigen.h"

#include "linalg/eigensolver.h"

namespace loadstone {

Eigen symmetric_eigen(arma::mat a, Index count) {
  const Index n = a.n_rows;
  if (n == 0) return {};
  Tridiagonal reduced = tridiagonalize(a);
  a.reset();
  if (count == 0) return {arma::vec(eigenvalues(std::move(reduced))), arma::mat(n, 0)};
  const Eigensolver solver(std::move(reduced));
  Eigen result{arma::vec(solver.values()), uninitialized(n, count)};
  solver.write_leading(result.vectors);
  return result;
}

arma::vec column_lengths(const arma::mat& g) {
  arma::vec lengths(g.n_rows);
  for (Index j = 0; j < g.n_rows; ++j) lengths[j] = std::sqrt(g.at(j, j));
  return lengths;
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
  arma::vec roots = eigen.values;
  for (double& root : roots) root = std::sqrt(std::max(root, 0.0));
  arma::mat factor(n, n, arma::fill::none);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i) factor.at(i, j) = roots[i] * eigen.vectors.at(j, i) * norms[j];
  }
  return factor;
}

}  // namespace loadstone
