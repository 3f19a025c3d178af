#pragma once

#include "linalg/symmetric_eigen.h"

namespace loadstone {

// The eigenvalues of a symmetric matrix, negative ones included, and its leading
// `count` vectors with the sign rule applied. If the variances differ by orders
// of magnitude, the small eigenvalues still keep their digits.
Eigen decompose_covariance(const arma::mat& covariance, Index count);

}  // namespace loadstone
