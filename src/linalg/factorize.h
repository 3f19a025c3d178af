#pragma once

#include <optional>

#include "linalg/matrix.h"

// The factorisations that are left to LAPACK, each with its status checked.
namespace loadstone {

// A = left diag(values) right', with min(rows, cols) decreasing values.
struct Svd {
  arma::mat left;
  arma::vec values;
  arma::mat right;
};

Svd thin_svd(const arma::mat& a);

// The upper triangular R with R'R = G, unless G is not numerically positive definite.
std::optional<arma::mat> cholesky(const arma::mat& g);

arma::mat invert_upper(const arma::mat& r);

}  // namespace loadstone
