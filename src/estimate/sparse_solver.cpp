#include "estimate/sparse_solver.h"

#include "estimate/estimate.h"
#include "estimate/sparse_loadings.h"

namespace loadstone {
namespace {

// The covariances of the scores, and of the variables with the standardised scores.
Notes describe_scores(const CrossProduct& s, const arma::mat& rotation, const Scaling& scaling) {
  const double unit = scaling.sdev(1.0);
  const arma::mat mapped = images(s.whole, rotation);
  const arma::mat among = arma::symmatu(product(transposed(rotation), mapped));
  const arma::mat covariance = among * unit * unit;
  const arma::mat structure = (mapped.each_row() / arma::sqrt(among.diag()).t()) * unit;
  return {{"score_covariance", {covariance.begin(), covariance.end()}},
          {"structure", {structure.begin(), structure.end()}}};
}

}  // namespace

Components SparseSolver::solve(const Data& data, const Keep& keep, const Destination& to) const {
  const Index p = data.cols();
  std::vector<Index> nonzero = pick(nonzero_, indices({0, std::min(keep.most, nonzero_.size())}));
  for (Index& count : nonzero) count = std::min(count, p);
  const Index k = nonzero.size();
  // Ordinary components have a more accurate route.
  if (std::all_of(nonzero.begin(), nonzero.end(), [p](Index count) { return count == p; })) {
    Components all = FasterSolver(1e-10, 1.0).solve(data, {k}, to);
    all.values.resize(k);
    all.has_all_values = false;
    return all;
  }
  const CrossProduct s = cross_product(data, k * kProductsPerSparseComponent);
  const AdjustedComponents found = sparse_loadings(s, nonzero);
  Components result{arma::sqrt(found.variances),
                    to.rotation(p, k),
                    to.scores ? to.scores(data.rows(), k) : Held(),
                    false,
                    "sparse",
                    describe_scores(s, found.rotation, data.scaling())};
  copy(found.rotation, result.rotation);
  if (to.scores) project(data, result.rotation, result.scores);
  return result;
}

}  // namespace loadstone
