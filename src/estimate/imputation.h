#pragma once

#include "estimate/preparation.h"

namespace loadstone {

struct ImputationOptions {
  Index count;  // of common factors
  // The largest change, in standard deviations, at which the iteration has settled.
  double tolerance = 1e-9;
};

// The EM algorithm for a model of common factors, with noise of its own in each variable. The
// covariance is that of the completed rows plus that of the gaps given the values, so that filled
// values do not overstate the components. Notes the `iterations`, the last `change`, and the
// imputed `cells`.
class Imputation final : public Preparation {
 public:
  explicit Imputation(const ImputationOptions& options) : options_(options) {}
  Prepared prepare(const Table& table, const ScalingRequest& request) const override;

 private:
  ImputationOptions options_;
};

}  // namespace loadstone
