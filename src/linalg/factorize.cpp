#include "linalg/factorize.h"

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

std::optional<arma::mat> cholesky(const arma::mat& g) {
  const auto lock = lock_lapack();
  arma::mat r;
  if (!arma::chol(r, g)) return std::nullopt;
  return r;
}

arma::mat invert_upper(const arma::mat& r) {
  const auto lock = lock_lapack();
  arma::mat inverse;
  if (!arma::inv(inverse, arma::trimatu(r))) throw Failure("factorization");
  return inverse;
}

}  // namespace loadstone
