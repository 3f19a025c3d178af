#pragma once

#include <string>

#include "data/data.h"
#include "linalg/matrix.h"

namespace loadstone {

struct Leading {
  arma::vec values;     // singular values
  arma::vec residuals;  // |C v - value^2 v| / value^2, computed from the data
  const char* method;
};

// Writes the leading rotation.cols components, with the sign rule applied and
// the scores in the data's own unit. Fails unless every residual is within
// `precision`, or within the rounding of the products for tiny components.
// `method` is "auto", "eigen" or "krylov".
Leading find_leading(const Data& data, double precision, const std::string& method,
                     const View& rotation, const View& scores);

}  // namespace loadstone
