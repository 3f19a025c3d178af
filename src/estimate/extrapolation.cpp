#include "estimate/extrapolation.h"

namespace loadstone {
namespace {

double size_of(const arma::mat& a) { return length(a.memptr(), a.n_elem); }

}  // namespace

arma::mat Extrapolation::next(const arma::mat& point, arma::mat image) {
  // A good leap stirs up the directions that settle fast, so some growth of the step is normal.
  constexpr double kMostGrowth = 20.0;
  constexpr double kFactor = 4.0;
  const arma::mat step = image - point;
  if (stage_ == Stage::kFirst) {
    step_ = step;
    stage_ = Stage::kSecond;
    return image;
  }
  if (stage_ == Stage::kLeapt) {
    stage_ = Stage::kFirst;
    if (size_of(step) <= kMostGrowth * size_of(step_)) return image;
    longest_ = std::max(longest_ / (kFactor * kFactor), 1.0);
    return fallback_;
  }
  const arma::mat bend = step - step_;
  const double wanted = size_of(step_) / size_of(bend);
  const double a = wanted > 1.0 ? std::min(wanted, longest_) : 1.0;
  if (a == longest_) longest_ *= kFactor;
  fallback_ = std::move(image);
  stage_ = Stage::kLeapt;
  return point + (2.0 * a - 1.0) * step_ + a * a * bend;
}

}  // namespace loadstone
