#pragma once

#include <vector>

#include "data/moments.h"

namespace loadstone {

// What the user asked for. Given values take precedence over the flags.
struct ScalingRequest {
  bool center = true;
  bool scale = false;
  std::vector<double> given_center = {};
  std::vector<double> given_scale = {};
  // In a resample a constant column is bad luck, not bad input: it drops out.
  bool tolerate_constant = false;
};

// The solvers see (x - center) / (scale * unit). The unit is a power of two
// that brings the longest column to order one, so no square overflows.
struct Scaling {
  std::vector<Extended> center;
  std::vector<double> scale;
  std::vector<double> factor;  // 1 / (scale * unit), or 0 for a column that drops out
  std::vector<double> norms;   // of the columns as the solvers see them; empty if unknown
  double unit = 1.0;
  double divisor = 1.0;  // turns sums of squares into variances
  bool removes_means = false;

  double sum_of_squares() const;
  double sdev(double singular_value) const;
};

// Whether a column varies by no more than the rounding of its values.
bool is_constant(const Moments& moments, Index column);

Scaling plan_scaling(const Moments& moments, const ScalingRequest& request, double divisor);

// With the divisor n - 1.
Scaling plan_scaling(const Moments& moments, const ScalingRequest& request);

// The scaling of an earlier fit, for scores in the original unit.
Scaling fixed_scaling(std::vector<Extended> center, std::vector<double> scale);

Scaling identity_scaling(Index cols);

}  // namespace loadstone
