#include "analysis/resampling.h"

namespace loadstone {

arma::mat Analysis::rotated(const arma::mat& loadings) const {
  return product(loadings, find_rotation(loadings, rotation));
}

arma::mat Analysis::turned(const arma::mat& loadings, const arma::mat& target) const {
  return product(loadings, target_rotation(loadings, target, rotation));
}

Solution solution_of(const Estimate& fit, Index count) {
  Solution result{to_matrix(fit.components.rotation.column_block({0, count})), arma::vec(count),
                  fit.total_variance()};
  for (Index j = 0; j < count; ++j) {
    result.eigenvalues[j] = fit.variance(j);
    View(result.loadings).scale_column(j, fit.scaling().sdev(fit.components.values[j]));
  }
  return result;
}

Solution solve(const Table& rows, const Spec& spec) {
  const Estimate fit = estimate(rows, spec);
  if (fit.rank() < spec.keep.most) throw Failure("rank");
  return solution_of(fit, spec.keep.most);
}

}  // namespace loadstone
