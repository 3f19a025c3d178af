#include "analysis/congruence.h"

#include "data/data.h"
#include "linalg/orthonormalize.h"
#include "linalg/symmetric_eigen.h"

namespace loadstone {

Scaling unit_columns(const Table& table) {
  ScalingRequest request;
  request.center = false;
  request.scale = Scale::kStandard;
  request.constant = Constant::kZero;
  return plan_scaling(column_moments(table), request, 1.0);
}

arma::mat congruence(const Table& a, const Scaling& unit_a, const Table& b, const Scaling& unit_b) {
  const arma::mat cosines = product(transposed(Data(a, unit_a)), Data(b, unit_b));
  return arma::clamp(cosines * (unit_a.unit * unit_b.unit), -1.0, 1.0);
}

arma::mat congruence(const arma::mat& a, const arma::mat& b) {
  const Table left = dense_table(a.memptr(), a.n_rows, a.n_cols);
  const Table right = dense_table(b.memptr(), b.n_rows, b.n_cols);
  return congruence(left, unit_columns(left), right, unit_columns(right));
}

double subspace_angle(arma::mat a, arma::mat b) {
  orthonormalize(a, 0);
  orthonormalize(b, 0);
  // The sine, |B - A A'B|, keeps the digits of a small angle; the cosine does not.
  multiply(a, product(transposed(a), b), b, Update::kSubtract);
  const double sine_squared = symmetric_eigen(gram(b), 0).values[0];
  return std::asin(std::sqrt(std::clamp(sine_squared, 0.0, 1.0)));
}

}  // namespace loadstone
