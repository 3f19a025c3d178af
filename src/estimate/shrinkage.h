#pragma once

#include <vector>

#include "runtime/index.h"

namespace loadstone {

// What a fit knows of the sample covariance's spectrum.
struct SampleSpectrum {
  std::vector<double> shares;  // of the total variance: the leading ones, or all
  double dimensions;           // the number of variables
  double freedom;              // the number of rows, less one
};

// For each of the first `count` components, the spread of new rows' scores over the fitted rows'.
std::vector<double> score_shrinkage(const SampleSpectrum& spectrum, Index count);

}  // namespace loadstone
