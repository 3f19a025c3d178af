#pragma once

#include "linalg/view.h"

namespace loadstone {

// In a matrix of order one in size, squares below this one's would lose digits to underflow.
constexpr double kNegligible = 1e-140;

// Implicit QL iteration on a symmetric tridiagonal matrix of order one in size. Overwrites its
// diagonal with the eigenvalues, in no particular order, and destroys `off_diagonal`, which is as
// long. Z, which may have no rows, is multiplied by the eigenvectors.
void tridiagonal_ql(double* diagonal, double* off_diagonal, const View& z);

}  // namespace loadstone
