#pragma once

#include "linalg/matrix.h"

namespace loadstone {

// Eigenvalues in decreasing order, and vectors for the leading ones.
struct Eigen {
  arma::vec values;
  arma::mat vectors;
};

// Reads the lower triangle of A and finds `count` vectors. LAPACK's drivers
// spend their time in the BLAS and cannot be interrupted; this one runs on the
// tile and may be called from any thread.
Eigen symmetric_eigen(arma::mat a, Index count);

inline Eigen symmetric_eigen(arma::mat a) {
  const Index order = a.n_rows;
  return symmetric_eigen(std::move(a), order);
}

// The lengths of the columns of A, from A'A.
arma::vec column_lengths(const arma::mat& g);

// F with F'F = G, for a positive semi-definite G of any rank. Entry (i, j) is
// right to rounding relative to norms[i] * norms[j], however much those differ.
arma::mat semidefinite_factor(const arma::mat& g, const arma::vec& norms);

}  // namespace loadstone
