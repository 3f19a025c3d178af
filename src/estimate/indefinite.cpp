#include "estimate/indefinite.h"

#include "data/summary.h"
#include "solver/covariance.h"

namespace loadstone {
namespace {

// With its negative eigenvalues at zero, a matrix would have more than its total variance, and
// perhaps more dimensions than its rows. The leading eigenvalues stay, and the last make way.
arma::vec within_total(const arma::vec& values, double total, Index rank) {
  arma::vec kept = arma::clamp(values, 0.0, HUGE_VAL);
  kept.tail(kept.n_elem - rank).zeros();
  double excess = arma::accu(kept) - total;
  if (std::abs(excess) <= 1e-12 * total) return kept;
  if (excess < 0.0) kept.head(rank) -= excess / static_cast<double>(rank);
  for (Index i = rank; i-- > 0 && excess > 0.0;) {
    const double cut = std::min(kept[i], excess);
    kept[i] -= cut;
    excess -= cut;
  }
  return kept;
}

}  // namespace

// With the least eigenvalue as the noise, the model is the covariance itself. The
// most negative one measures the matrix's error, which the noise must cover.
Completion regress_on_row(arma::mat vectors, const arma::vec& values) {
  const double noise = std::max(std::abs(values.min()), 1e-10 * values[0]);
  arma::vec shares(vectors.n_cols);
  for (Index j = 0; j < shares.n_elem; ++j) shares[j] = values[j] > noise ? noise / values[j] : 1.0;
  return {{}, RowModel{std::move(vectors), std::move(shares)}};
}

Prepared prepare_indefinite(const Covariance& covariance, const ColumnMoments& moments,
                            const Scaling& scaling) {
  const Index p = covariance.matrix.n_cols;
  const Eigen eigen = decompose_covariance(covariance.matrix, p);
  const Index rank =
      std::min(p, static_cast<Index>(moments.size.count) - (scaling.removes_means ? 1 : 0));
  const arma::vec values = within_total(eigen.values, arma::trace(covariance.matrix), rank);
  const Index height = std::min(p, rank + 1);
  // Rows sqrt(divisor l_i) v_i' have that covariance, here in the data's own units.
  Summary summary{moments.size, scaling.center, arma::mat(height, p)};
  std::vector<double> negative;
  for (Index i = 0; i < p; ++i) {
    if (eigen.values[i] < -1e-12 * eigen.values[0]) negative.push_back(eigen.values[i]);
    if (i >= height) continue;
    const double root = std::sqrt(values[i]) * std::sqrt(scaling.divisor);
    for (Index j = 0; j < p; ++j)
      summary.factor.at(i, j) = root * eigen.vectors.at(j, i) * covariance.scale[j];
  }
  ScalingRequest scaled;
  scaled.given_scale = covariance.scale;
  Prepared result = AsGiven().prepare(
      Table(summary_storage(std::make_shared<const Summary>(std::move(summary)))), scaled);
  result.means = moments.rounded_means();
  result.completion = [eigen] { return regress_on_row(eigen.vectors, eigen.values); };
  result.notes = {{"negative", negative}};
  return result;
}

}  // namespace loadstone
