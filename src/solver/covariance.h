#pragma once

#include "data/table.h"
#include "linalg/symmetric_eigen.h"

namespace loadstone {

// The eigenvalues of a symmetric matrix, negative ones included, and its leading
// `count` vectors with the sign rule applied. If the variances differ by orders
// of magnitude, the small eigenvalues still keep their digits.
Eigen decompose_covariance(const arma::mat& covariance, Index count);

// Whether a square table is symmetric, not diagonal, and has entries that a
// covariance matrix could have.
bool resembles_covariance(const Table& table);

}  // namespace loadstone
