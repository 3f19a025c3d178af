#pragma once

#include <cstdint>

#include "analysis/rotation.h"
#include "estimate/estimate.h"

// Each replicate has its own generator and its own column of the result, so the
// thread count does not matter. The column of a degenerate replicate is NaN.
namespace loadstone {

// How a set of rows is turned into loadings: spec.keep.most components, rotated.
struct Analysis {
  Spec spec;
  RotationSpec rotation;
};

// A column for each replicate: its loadings, aligned to `reference`; its k
// eigenvalues; and their shares of the total. A row is drawn with its weight.
arma::mat bootstrap(const Table& table, const Analysis& analysis, const arma::mat& reference,
                    Index times, std::uint64_t seed);

// The congruence of each component of the first `first_size` rows with that of
// the others: k after matching, then k after Procrustes rotation. Column 0 is
// for the rows as they are, and each further column for a random split.
arma::mat permuted_congruences(const Table& table, Index first_size, const Analysis& analysis,
                               Index times, std::uint64_t seed);

// For each row, over the replicates that are not degenerate: the standard
// deviation, and the quantiles at `tail` and 1 - `tail`.
arma::mat summarize_replicates(const arma::mat& replicates, double tail);

}  // namespace loadstone
