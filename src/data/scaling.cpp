#include "data/scaling.h"

namespace loadstone {
namespace {

bool is_rounding_noise(double norm, double weight, double center) {
  constexpr double kRoundingErrors = 16.0;
  return norm <= kRoundingErrors * kEpsilon * std::abs(center) * std::sqrt(weight);
}

Extended center_of(const ColumnMoments& moments, const ScalingRequest& request, Index j) {
  if (!request.given_center.empty()) return {request.given_center[j]};
  return request.center ? moments.means[j] : Extended{};
}

// |x - c|^2 = |x - mean|^2 + n (mean - c)^2
double norm_about(const ColumnMoments& moments, Index j, const Extended& center) {
  const double gap = moments.means[j].minus(center);
  return gap == 0.0 ? moments.norms[j]
                    : std::hypot(moments.norms[j], std::sqrt(moments.size.weight) * gap);
}

bool is_scalable(const ColumnMoments& moments, const ScalingRequest& request, Index j) {
  if (request.scale == Scale::kNone || !request.given_scale.empty()) return true;
  if (request.scale == Scale::kBinomial) return !is_constant(moments, j);
  const Extended center = center_of(moments, request, j);
  return !is_rounding_noise(norm_about(moments, j, center), moments.size.weight, center.high);
}

// sqrt(2 f (1 - f)), with f half the mean. Values from 0 to 2 have a variance of
// at most mean (2 - mean), so a larger one shows that these are no such counts.
double binomial_scale(const ColumnMoments& moments, Index j) {
  const double bound = moments.means[j].high * Extended{2.0}.minus(moments.means[j]);
  const double variance = moments.norms[j] * moments.norms[j] / moments.size.weight;
  if (!(variance <= bound * (1.0 + 1e-9))) throw Failure("binomial", j);
  return std::sqrt(0.5 * bound);
}

}  // namespace

ScalingRequest ScalingRequest::select(const std::vector<Index>& columns) const {
  ScalingRequest result = *this;
  result.given_center = pick(given_center, columns);
  result.given_scale = pick(given_scale, columns);
  result.is_indicator = pick(is_indicator, columns);
  return result;
}

double Scaling::sum_of_squares() const {
  Extended sum;
  for (const double norm : norms) sum.add(norm * norm);
  return sum.value();
}

double Scaling::sdev(double singular_value) const {
  return singular_value * (unit / std::sqrt(divisor));
}

Scaling Scaling::select(const std::vector<Index>& columns) const {
  Scaling result = *this;
  result.center = pick(center, columns);
  result.scale = pick(scale, columns);
  result.factor = pick(factor, columns);
  result.norms = pick(norms, columns);
  return result;
}

bool is_constant(const ColumnMoments& moments, Index column) {
  return is_rounding_noise(moments.norms[column], moments.size.weight, moments.means[column].high);
}

Scaling plan_scaling(const ColumnMoments& moments, const ScalingRequest& request, double divisor) {
  const Index p = moments.means.size();
  Scaling scaling{std::vector<Extended>(p), std::vector<double>(p, 1.0), std::vector<double>(p),
                  std::vector<double>(p)};
  scaling.clip = request.clip;
  scaling.divisor = divisor;
  scaling.removes_means = request.center && request.given_center.empty() && !scaling.clips();
  std::vector<Index> constant;
  for (Index j = 0; j < p; ++j) {
    scaling.center[j] = center_of(moments, request, j);
    if (!is_scalable(moments, request, j)) {
      constant.push_back(j);
      continue;
    }
    const double norm = norm_about(moments, j, scaling.center[j]);
    if (!request.given_scale.empty()) {
      scaling.scale[j] = request.given_scale[j];
    } else if (request.scale != Scale::kNone) {
      scaling.scale[j] = request.scale == Scale::kBinomial ? binomial_scale(moments, j)
                                                           : norm / std::sqrt(divisor);
      // The variance of an indicator is share (1 - share).
      if (!request.is_indicator.empty() && request.is_indicator[j] != 0.0)
        scaling.scale[j] /= std::sqrt(Extended{1.0}.minus(moments.means[j]));
    }
    scaling.norms[j] =
        std::min(norm / std::abs(scaling.scale[j]), request.clip * std::sqrt(moments.size.weight));
    if (!std::isfinite(scaling.norms[j])) throw Failure("range", j);
  }
  if (!constant.empty() && request.constant != Constant::kZero)
    throw ColumnsFailure("constant", std::move(constant));
  const double longest = *std::max_element(scaling.norms.begin(), scaling.norms.end());
  scaling.unit = longest > 0.0 ? binary_unit(longest) : 1.0;
  for (Index j = 0; j < p; ++j) {
    scaling.factor[j] = scaling.norms[j] > 0.0 ? 1.0 / (scaling.scale[j] * scaling.unit) : 0.0;
    scaling.norms[j] /= scaling.unit;
    if (!std::isfinite(scaling.factor[j])) throw Failure("range", j);
  }
  return scaling;
}

Scaling plan_scaling(const ColumnMoments& moments, const ScalingRequest& request) {
  return plan_scaling(moments, request, moments.size.divisor());
}

Scaling unit_length_scaling(const ColumnMoments& moments) {
  ScalingRequest request;
  request.given_scale = moments.norms;
  std::replace(request.given_scale.begin(), request.given_scale.end(), 0.0, 1.0);
  return plan_scaling(moments, request);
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
