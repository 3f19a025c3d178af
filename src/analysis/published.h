#pragma once

#include "linalg/matrix.h"

// Covariance and correlation matrices that come without their rows.
namespace loadstone {

// The matrix with the same correlations and these standard deviations. A variable
// with no variance keeps its zeros.
arma::mat with_deviations(arma::mat covariance, const arma::vec& sd);

struct NegativeEigenvalues {
  Index count = 0;
  double lowest = 0.0;          // on the scale of correlations
  bool due_to_rounding = true;  // whether the digits that the cells lack can explain them all
};

NegativeEigenvalues find_negative_eigenvalues(const arma::mat& covariance);

// Sets the negative eigenvalues of the correlations to zero, and restores the variances.
arma::mat smooth(const arma::mat& covariance);

}  // namespace loadstone
