#pragma once

#include "linalg/symmetric_eigen.h"

namespace loadstone {

// A'A as it was formed: entry (i, j) is off by at most sqrt(errors[i] errors[j]).
struct FormedGram {
  arma::mat matrix;
  arma::vec errors;
};

// The first `count` singular values are to be as good as those of an SVD whose largest is
// `largest`.
struct Accuracy {
  Index count;
  double largest;
};

// The error that the eigensolver leaves in every eigenvalue of a matrix with this norm.
inline double eigensolver_error(double norm) { return 4.0 * kEpsilon * norm; }

// How many leading eigenvalues of A'A, each off by at most `error`, are accurate enough.
Index count_resolved(const arma::vec& eigenvalues, double error, double largest);

// Brings eigenpairs of A'A, which the eigensolver left off by `error`, to the accuracy. They may
// come out slightly out of order.
void refine(const Operand& a, const FormedGram& gram, double error, Accuracy accuracy,
            Eigen& eigen);

}  // namespace loadstone
