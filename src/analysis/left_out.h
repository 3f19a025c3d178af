#pragma once

#include "linalg/matrix.h"

namespace loadstone {

// How far a row is from the centre within the first k components, and its squared distance from
// them.
struct Remoteness {
  double t2 = 0.0;
  double q = 0.0;
};

// A row pulls the components towards itself, so it lies nearer to them than a new row would. This
// gives what it would have under the covariance without it, diag(values) - pull t t'. The values
// are positive and strictly decreasing, the first of order one, and `squares` has each t^2.
Remoteness left_out(const std::vector<double>& values, const std::vector<double>& squares,
                    double pull, Index k);

}  // namespace loadstone
