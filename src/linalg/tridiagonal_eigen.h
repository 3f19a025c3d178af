#pragma once

#include "linalg/matrix.h"

namespace loadstone {

// Both take a symmetric tridiagonal matrix of order one in size, overwrite its
// diagonal with the eigenvalues, in no particular order, and destroy the rest.
// `off_diagonal` is as long as `diagonal`.

// Implicit QL iteration. Z, which may have no rows, is multiplied by the eigenvectors.
void tridiagonal_ql(double* diagonal, double* off_diagonal, const View& z);

// Cuppen's divide and conquer. Z must be zero, and receives the eigenvectors.
void tridiagonal_eigen(double* diagonal, double* off_diagonal, const View& z);

}  // namespace loadstone
