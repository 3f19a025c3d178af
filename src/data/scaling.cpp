#include "data/scaling.h"

#include <cmath>
#include <numeric>

#include "runtime/failure.h"

namespace loadstone {
namespace {

bool is_rounding_noise(double norm, double count, double center) {
  constexpr double kRoundingErrors = 16.0;
  return norm <= kRoundingErrors * kEpsilon * std::abs(center) * std::sqrt(count);
}

}  // namespace

double Scaling::sum_of_squares() const {
  return static_cast<double>(std::inner_product(norms.begin(), norms.end(), norms.begin(), 0.0L));
}

double Scaling::sdev(double singular_value) const {
  return singular_value / std::sqrt(divisor) * unit;
}

bool is_constant(const Moments& moments, Index column) {
  return is_rounding_noise(moments.norms[column], moments.count, moments.means[column].high);
}

Scaling plan_scaling(const Moments& moments, const ScalingRequest& request, double divisor) {
  const Index p = moments.means.size();
  Scaling scaling{std::vector<Extended>(p), std::vector<double>(p, 1.0),
                  std::vector<double>(p, 1.0), moments.norms};
  scaling.divisor = divisor;
  scaling.removes_means = request.center && request.given_center.empty();
  for (Index j = 0; j < p; ++j) {
    double& norm = scaling.norms[j];
    if (scaling.removes_means) {
      scaling.center[j] = moments.means[j];
    } else {
      if (!request.given_center.empty()) scaling.center[j].high = request.given_center[j];
      // |x - c|^2 = |x - mean|^2 + n (mean - c)^2
      norm = std::hypot(norm, std::sqrt(moments.count) * moments.means[j].minus(scaling.center[j]));
    }
    if (!request.given_scale.empty()) {
      scaling.scale[j] = request.given_scale[j];
    } else if (request.scale && !is_rounding_noise(norm, moments.count, scaling.center[j].high)) {
      scaling.scale[j] = norm / std::sqrt(divisor);
    } else if (request.scale) {
      if (!request.tolerate_constant) throw Failure("constant", j);
      norm = 0.0;
    }
    norm /= std::abs(scaling.scale[j]);
    if (!std::isfinite(norm)) throw Failure("range", j);
  }
  const double longest = *std::max_element(scaling.norms.begin(), scaling.norms.end());
  scaling.unit = longest > 0.0 ? binary_unit(longest) : 1.0;
  for (Index j = 0; j < p; ++j) {
    scaling.factor[j] = scaling.norms[j] > 0.0 ? 1.0 / (scaling.scale[j] * scaling.unit) : 0.0;
    scaling.norms[j] /= scaling.unit;
    if (!std::isfinite(scaling.factor[j])) throw Failure("range", j);
  }
  return scaling;
}

Scaling plan_scaling(const Moments& moments, const ScalingRequest& request) {
  return plan_scaling(moments, request, std::max(moments.count - 1.0, 1.0));
}

Scaling fixed_scaling(std::vector<Extended> center, std::vector<double> scale) {
  std::vector<double> factor(scale.size());
  std::transform(scale.begin(), scale.end(), factor.begin(), [](double s) { return 1.0 / s; });
  return {std::move(center), std::move(scale), std::move(factor), {}};
}

Scaling identity_scaling(Index cols) {
  return fixed_scaling(std::vector<Extended>(cols), std::vector<double>(cols, 1.0));
}

}  // namespace loadstone
