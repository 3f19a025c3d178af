#pragma once

#include "data/data.h"
#include "linalg/matrix.h"

namespace loadstone {

// Completed rows lack the noise of the values that were filled in. This gives each column its
// `lost` sum of squares back, by stretching its residual from the constant and the `scores`.
// The result keeps the rows' shape and fast products.
std::shared_ptr<const Data> restore_noise(std::shared_ptr<const Data> completed,
                                          const arma::mat& scores, const arma::vec& lost);

}  // namespace loadstone
