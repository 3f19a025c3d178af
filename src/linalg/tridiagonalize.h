#pragma once

#include "linalg/matrix.h"

namespace loadstone {

// A = Q T Q' with T tridiagonal and Q = H_0 H_1 ... H_(n-2).
struct Tridiagonal {
  arma::vec diagonal;
  arma::vec off_diagonal;
  arma::mat reflectors;  // column j holds v_j from row j + 1 down, and zeros above
  arma::vec tau;
};

// Reads the lower triangle of A.
Tridiagonal tridiagonalize(arma::mat a);

// Z = Q Z
void apply_reflectors(const Tridiagonal& reduced, const View& z);

}  // namespace loadstone
