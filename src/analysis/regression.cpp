#include "analysis/regression.h"

#include "linalg/cholesky.h"
#include "linalg/householder.h"

namespace loadstone {

LeastSquares least_squares(const Summary& joint, Index k, Index response) {
  const Index height = joint.factor.n_rows;
  // Columns of order one, so that no square leaves the range of a double.
  arma::mat columns(height, k + 1, arma::fill::none);
  arma::vec units(k + 1);
  for (Index j = 0; j <= k; ++j) {
    columns.col(j) = joint.factor.col(j < k ? j : response);
    units[j] = binary_unit(height > 0 ? arma::abs(columns.col(j)).max() : 1.0);
    View(columns).scale_column(j, 1.0 / units[j]);
  }
  arma::mat r = triangular_factor(columns);
  LeastSquares fit{invert_upper(View(r).block({0, k}, {0, k})),
                   arma::vec(r.colptr(k), k) * units[k],
                   arma::vec(k),
                   arma::vec(k, arma::fill::zeros),
                   joint.means[response].high,
                   std::abs(r.at(k, k)) * units[k]};
  for (Index i = 0; i < k; ++i) {
    double slope = 0.0;
    for (Index j = i; j < k; ++j) {
      fit.inflation[i] += fit.root.at(i, j) * fit.root.at(i, j);
      slope += fit.root.at(i, j) * fit.effects[j];
      fit.root.at(i, j) /= units[i];
    }
    fit.inflation[i] *= dot(r.colptr(i), r.colptr(i), i + 1);
    fit.slopes[i] = slope / units[i];
    fit.intercept -= fit.slopes[i] * joint.means[i].high;
  }
  if (!fit.root.is_finite() || !fit.slopes.is_finite()) throw Failure("slope_range");
  return fit;
}

Summary summarize_scores(const Summary& summary, const Scaling& scaling, const Operand& weights) {
  const Index p = weights.rows();
  const Index k = weights.cols();
  const Index height = summary.factor.n_rows;
  Scaling uncentered = fixed_scaling(std::vector<Extended>(p), scaling.scale);
  const Data x(dense_table(summary.factor.memptr(), height, p), std::move(uncentered));
  arma::mat offsets(p, 1);
  for (Index j = 0; j < p; ++j)
    offsets[j] = summary.means[j].minus(scaling.center[j]) / scaling.scale[j];
  std::vector<Extended> means;
  for (const double mean : product(weights.t(), offsets)) means.push_back({mean});
  for (Index j = p; j < summary.means.size(); ++j) means.push_back(summary.means[j]);
  arma::mat factor(height, means.size(), arma::fill::none);
  multiply(x, weights, View(factor).column_block({0, k}));
  copy(Operand(summary.factor).column_block({p, means.size() - k}),
       View(factor).column_block({k, means.size() - k}));
  return summarize(summary.size, std::move(means), factor);
}

// It is sum_j (v_ij sd_i / sdev_j)^2.
arma::vec inflation_factors(const arma::vec& sdev, const arma::mat& rotation,
                            const arma::vec& column_sd, Index rank) {
  arma::vec factors(rotation.n_rows, arma::fill::zeros);
  arma::vec dependent(rotation.n_rows, arma::fill::zeros);
  for (Index j = 0; j < rotation.n_cols; ++j) {
    for (Index i = 0; i < rotation.n_rows; ++i) {
      const double term = rotation.at(i, j) * (j < rank ? column_sd[i] / sdev[j] : 1.0);
      (j < rank ? factors : dependent)[i] += term * term;
    }
  }
  for (Index i = 0; i < factors.n_elem; ++i) {
    if (dependent[i] > 1e-14) factors[i] = HUGE_VAL;
  }
  return factors;
}

}  // namespace loadstone
