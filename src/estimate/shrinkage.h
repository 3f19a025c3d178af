#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace loadstone {

// What a fit knows of the sample covariance's spectrum.
struct SampleSpectrum {
  std::vector<double> shares;  // of the total variance: the leading ones, or all
  double dimensions;           // the number of variables, or see even_dimensions()
  double freedom;              // the number of rows, less one
};

// Unequal noise acts as equal noise in fewer variables. These are the leading components, and as
// many variables as match the first two moments of what those leave of each.
double even_dimensions(const SampleSpectrum& spectrum, const Operand& rotation,
                       const arma::vec& column_sd);

// For each of the first `count` components, the spread of new rows' scores over the fitted rows'.
std::vector<double> score_shrinkage(const SampleSpectrum& spectrum, Index count);

}  // namespace loadstone
