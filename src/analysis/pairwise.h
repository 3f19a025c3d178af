#pragma once

#include <memory>

#include "data/scaling.h"
#include "linalg/matrix.h"

namespace loadstone {

// The covariance of the centred and scaled columns, each entry from the rows
// that have both values, with those rows' own means and, if the request scales,
// standard deviations. It need not be positive semi-definite.
struct Pairwise {
  arma::mat covariance;
  std::vector<Extended> center;
  std::vector<double> scale;
};

Pairwise pairwise_covariance(const std::shared_ptr<const Table>& table,
                             const ScalingRequest& request,
                             const std::vector<double>& weights = {});

}  // namespace loadstone
