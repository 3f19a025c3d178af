#pragma once

#include <mutex>

#include "runtime/index.h"

namespace loadstone {

// dgesdd needs 4 n^2 + 7 n doubles of workspace, counted in a 32-bit integer.
constexpr Index kMaxLapackOrder = 23169;

// Held around every LAPACK call that may reach the BLAS, since not every BLAS is thread-safe.
std::unique_lock<std::mutex> lock_lapack();

// Root i of diag(d) + rho z z', for increasing d, rho > 0 and |z| <= 1. `delta`
// receives d - root or, for an order below three, the eigenvector. It is scalar
// arithmetic with no state, and needs no lock.
double secular_root(Index order, Index i, const double* d, const double* z, double rho,
                    double* delta);

}  // namespace loadstone
