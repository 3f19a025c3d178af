#pragma once

#include "estimate/solvers.h"

namespace loadstone {

// Components with nonzero[j] loadings each. The values are adjusted for the earlier components.
// Notes the `score_covariance`, and as `structure` that of the variables with standardised scores.
class SparseSolver final : public Solver {
 public:
  explicit SparseSolver(std::vector<Index> nonzero) : nonzero_(std::move(nonzero)) {}
  Components solve(const Data& data, const Keep& keep, const Destination& to) const override;

 private:
  std::vector<Index> nonzero_;
};

}  // namespace loadstone
