#include "solver/signs.h"

#include <cmath>

#include "linalg/vector.h"
#include "runtime/parallel.h"

namespace loadstone {

double leading_sign(const double* loadings, Index count) {
  constexpr double kTie = 1e-8;
  constexpr Index kChains = 4;
  double highest[kChains] = {};
  double lowest[kChains] = {};
  for (Index i = 0; i < count; i += kChains) {
#pragma GCC unroll 4
    for (Index chain = 0; chain < kChains; ++chain) {
      const double value = loadings[std::min(i + chain, count - 1)];
      highest[chain] = std::max(value, highest[chain]);
      lowest[chain] = std::min(value, lowest[chain]);
    }
  }
  const double positive = *std::max_element(highest, highest + kChains);
  const double negative = -*std::min_element(lowest, lowest + kChains);
  const double tied = (1.0 - kTie) * std::max(positive, negative);
  if (negative < tied || negative == 0.0) return 1.0;
  if (positive < tied) return -1.0;
  const auto ties = [&](double value) { return std::abs(value) >= tied; };
  return std::copysign(1.0, *std::find_if(loadings, loadings + count, ties));
}

void fix_signs(const View& loadings, const View& partner) {
  const Index step = ceil_div(Index{1} << 15U, loadings.rows + partner.rows);
  parallel_pieces({0, loadings.cols}, step, [&](Range cols) {
    for (Index j = cols.first; j < cols.end(); ++j) {
      if (leading_sign(loadings.column(j), loadings.rows) > 0.0) continue;
      scale_vector(loadings.column(j), loadings.rows, -1.0);
      if (partner.rows > 0) scale_vector(partner.column(j), partner.rows, -1.0);
    }
  });
}

}  // namespace loadstone
