#pragma once

#include "estimate/cross_product.h"

namespace loadstone {

// v'Sv of each component, less what its regression on the earlier ones explains (Zou, Hastie and
// Tibshirani, 2006).
struct AdjustedComponents {
  arma::mat rotation;  // columns of unit length
  arma::vec variances;
};

// Changes the nonzero loadings of all components together, up to a local maximum of the sum of
// their adjusted variances.
AdjustedComponents raise_adjusted_variance(const CrossProduct& s, arma::mat rotation);

// The components in the order in which each adds the most to those before it.
AdjustedComponents most_variance_first(const CrossProduct& s, const arma::mat& rotation);

}  // namespace loadstone
