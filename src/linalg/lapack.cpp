#include "linalg/lapack.h"

// R's prototypes clash with Armadillo's, so this file must not include it.
#define USE_FC_LEN_T
#include <R_ext/Lapack.h>

#include "runtime/failure.h"

namespace loadstone {

std::unique_lock<std::mutex> lock_lapack() {
  static std::mutex mutex;
  return std::unique_lock<std::mutex>(mutex);
}

double secular_root(Index order, Index i, const double* d, const double* z, double rho,
                    double* delta) {
  const int n = static_cast<int>(order);
  const int position = static_cast<int>(i + 1);
  double root = 0.0;
  int status = 0;
  F77_CALL(dlaed4)(&n, &position, d, z, delta, &rho, &root, &status);
  if (status != 0) throw Failure("factorization");
  return root;
}

}  // namespace loadstone
