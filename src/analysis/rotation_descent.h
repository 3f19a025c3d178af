#pragma once

#include <optional>
#include <vector>

#include "analysis/rotation_criteria.h"

namespace loadstone {

// Which loadings the criterion judges, for a matrix of axes X.
enum class Geometry {
  kOrthogonal,  // A X, with X orthonormal
  kPattern,     // A X^-T, with unit columns in X
  kReference    // A X, with unit columns in X: each is normal to all other components
};

struct Descent {
  Geometry geometry = Geometry::kOrthogonal;
  double tolerance = 1e-9;  // for the length of the projected gradient
  Index max_iterations = 20000;
};

// The T for which `loadings` T has the lowest criterion that is reached from any of
// the axes in `starts`; of minima that tie, the first. Empty if none converges.
std::optional<arma::mat> minimize(const arma::mat& loadings, const Criterion& criterion,
                                  const std::vector<arma::mat>& starts, const Descent& descent);

}  // namespace loadstone
