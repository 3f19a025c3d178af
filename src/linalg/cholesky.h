#pragma once

#include "linalg/matrix.h"

// These run inside tasks and inner loops, where a call to LAPACK would queue for
// its lock and wake the BLAS's threads. bench/factorisations times them beside it.
namespace loadstone {

// Overwrites the upper triangle of G with the R of G = R'R, and zeroes the rest.
// Returns false if G is not numerically positive definite.
bool cholesky(const View& g);

// x = (R'R)^-1 x
void solve_cholesky(const View& r, double* x);

arma::mat invert_upper(const View& r);

}  // namespace loadstone
