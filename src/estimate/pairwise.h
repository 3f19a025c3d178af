#pragma once

#include "estimate/preparation.h"

namespace loadstone {

// The covariance of the centred and scaled columns, each entry from the rows
// that have both values, with those rows' own means and, if the request scales,
// standard deviations. Its `negative` eigenvalues are noted and set to zero.
class Pairwise final : public Preparation {
 public:
  Prepared prepare(const Table& table, const ScalingRequest& request) const override;
};

}  // namespace loadstone
