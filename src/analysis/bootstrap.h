#pragma once

#include <cstdint>

#include "analysis/resampling.h"

namespace loadstone {

struct BootstrapOptions {
  Index times;
  double level;
  std::uint64_t seed;
};

// The sample's own solution, which the replicates are aligned to.
struct Reference {
  arma::mat unrotated;
  arma::mat rotation;
  arma::mat loadings;  // their product
  arma::vec eigenvalues;
  arma::vec shares;
};

// Each table has a row for each estimate, and as columns the standard error and the two bounds.
struct Bootstrap {
  arma::mat loadings;
  arma::mat eigenvalues;
  arma::mat shares;
  std::vector<Range> runs;  // see Ties
  Index degenerate;
};

// A row is drawn with its weight and its gaps.
Bootstrap bootstrap(const Table& table, const Analysis& analysis, const Reference& reference,
                    const BootstrapOptions& options);

}  // namespace loadstone
