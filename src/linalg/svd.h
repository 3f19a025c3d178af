#pragma once

#include "linalg/matrix.h"

namespace loadstone {

// A = left diag(values) right', with min(rows, cols) decreasing values.
struct Svd {
  arma::mat left;
  arma::vec values;
  arma::mat right;
};

Svd thin_svd(const arma::mat& a);

}  // namespace loadstone
