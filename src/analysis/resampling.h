#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "data/scaling.h"
#include "linalg/matrix.h"

// Each replicate has its own generator and its own column of the result, so the
// thread count does not matter. The column of a degenerate replicate is NaN.
namespace loadstone {

// How a set of rows is turned into loadings.
struct Analysis {
  ScalingRequest request;
  Index k;
  std::string missing;   // "pairwise", "impute", or anything else for complete data
  std::string rotation;  // "none", "procrustes", or as for simple_structure()
};

// A column for each replicate: its loadings, aligned to `reference`; its k
// eigenvalues; and their shares of the total.
arma::mat bootstrap(const std::shared_ptr<const Table>& table, const Analysis& analysis,
                    const arma::mat& reference, Index times, std::uint64_t seed);

// The congruence of each component of the first `first_size` rows with that of
// the others: k after matching, then k after Procrustes rotation. Column 0 is
// for the rows as they are, and each further column for a random split.
arma::mat permuted_congruences(const std::shared_ptr<const Table>& table, Index first_size,
                               const Analysis& analysis, Index times, std::uint64_t seed);

// For each row, over the replicates that are not degenerate: the standard
// deviation, and the quantiles at `tail` and 1 - `tail`.
arma::mat summarize_replicates(const arma::mat& replicates, double tail);

}  // namespace loadstone
