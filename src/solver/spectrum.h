#pragma once

#include "data/data.h"
#include "linalg/matrix.h"

namespace loadstone {

enum class Route { kAuto, kEigen, kSvd };

Route as_route(const std::string& name);
const char* route_name(Route route);

// The singular values of A, decreasing, and its right singular vectors.
struct Spectrum {
  Side side;
  Route route;
  arma::vec values;
  arma::mat vectors;
};

constexpr Index kAllComponents = std::numeric_limits<Index>::max();

// All min(n, p) values, and at least the first `vectors` vectors. At least the first `wanted`
// components have the accuracy of an SVD, on every route.
Spectrum decompose(const Data& data, Route route = Route::kAuto, Index wanted = kAllComponents,
                   Index vectors = kAllComponents);

// How many of the first `limit` values exceed `share` of the largest. A negative
// share counts them all.
Index count_kept(const arma::vec& values, Index limit, double share);

// Writes the leading rotation.cols components with the sign rule applied.
// `scores` may have no rows. They are in the data's own unit, and weighted if
// the data are.
void write_components(const Data& data, const Spectrum& spectrum, const View& rotation,
                      const View& scores = {});

// The leading k loadings as a new matrix.
arma::mat leading_rotation(const Data& data, const Spectrum& spectrum, Index k);

}  // namespace loadstone
