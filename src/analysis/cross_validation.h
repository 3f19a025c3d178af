#pragma once

#include "estimate/estimate.h"

namespace loadstone {

// How well one response is predicted with k = 0, 1, ... components.
struct Validation {
  arma::vec rmsep;
  arma::vec se;         // from the spread of the folds
  arma::vec paired_se;  // of the difference from the best rmsep, row by row
  // The fewest components whose error is within a paired standard error of the best.
  Index choice;
};

// Cross-validates the regression of each column of `y` on up to spec.keep.most
// components of `x`, which are estimated without the fold. With `by_merging`, each
// fold is summarised once and the rest are merged, which suits complete, tall data.
std::vector<Validation> cross_validate(const Table& x, const Table& y,
                                       const std::vector<std::vector<Index>>& folds,
                                       const Spec& spec, bool by_merging);

}  // namespace loadstone
