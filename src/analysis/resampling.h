#pragma once

#include "analysis/rotation.h"
#include "estimate/estimate.h"

// What the bootstrap and the comparison of groups repeat.
namespace loadstone {

// How a set of rows is turned into loadings: spec.keep.most components, rotated.
struct Analysis {
  Spec spec;
  RotationSpec rotation;

  Index count() const { return spec.keep.most; }
  arma::mat rotated(const arma::mat& loadings) const;
  arma::mat turned(const arma::mat& loadings, const arma::mat& target) const;
};

// Before rotation.
struct Solution {
  arma::mat loadings;
  arma::vec eigenvalues;
  double total;
};

// Of the first `count` components.
Solution solution_of(const Estimate& fit, Index count);

// Fails if the rows have too few components.
Solution solve(const Table& rows, const Spec& spec);

}  // namespace loadstone
