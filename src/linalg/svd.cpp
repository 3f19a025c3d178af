#include "linalg/svd.h"

#include "linalg/lapack.h"
#include "runtime/failure.h"

namespace loadstone {

Svd thin_svd(const arma::mat& a) {
  const auto lock = lock_lapack();
  Svd svd;
  // Divide and conquer can fail where the slower QR iteration succeeds.
  for (const char* const method : {"dc", "std"}) {
    if (arma::svd_econ(svd.left, svd.values, svd.right, a, "both", method)) return svd;
  }
  throw Failure("factorization");
}

}  // namespace loadstone
