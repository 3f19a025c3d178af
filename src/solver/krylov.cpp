#include "solver/krylov.h"

// One run of Lanczos can miss two things: eigenvalues below the rounding of the
// largest, and copies of an eigenvalue beyond the width of a block. In either
// case the vectors above that point are locked, and a new run with a new start
// looks for the rest.
namespace loadstone {
namespace {

// How many values lie within reach of the largest.
Index count_reachable(const arma::vec& values, double precision) {
  constexpr double kLockedRange = 1e-4;
  const double range = std::clamp(100.0 * kEpsilon / precision, 1e-8, kLockedRange);
  if (values.back() >= range * values[0]) return values.n_elem;
  Index count = 1;
  while (count < values.n_elem && values[count] >= kLockedRange * values[0]) ++count;
  return count;
}

// Values whose relative distance is below this count as copies.
double tie_width(double precision) { return std::min(100.0 * precision, 1e-3); }

// A pair can take a double eigenvalue and its close neighbour for two single ones.
// The chance of that is about the residual over their gap, and this bounds it.
double separating_residual(const arma::vec& values, Index j, double precision) {
  constexpr double kShareOfGap = 1e-4;
  double gap = values[j];
  for (Index i = std::max<Index>(j, 1); i <= j + 1 && i < values.n_elem; ++i) {
    const double step = values[i - 1] - values[i];
    if (step > tie_width(precision) * values[i - 1]) gap = std::min(gap, step);
  }
  return kShareOfGap * gap;
}

// In a mixture of m eigenvectors, one whose value stands d above the others' adds only d / sqrt(m)
// to the residual. So that it shows, the residual of a mixture must be this much smaller.
double dilution(double mixing, Index width) {
  const double excess = mixing / static_cast<double>(2 * width);
  return std::max(std::min(excess * excess, 100.0 * std::sqrt(mixing)), 1.0);
}

// The end of the first cluster that fills a block, unless the wanted values end
// in that cluster, in which case further copies would not be wanted.
Index count_complete(const arma::vec& values, Index count, Index width, double precision) {
  const double tied = 1.0 - tie_width(precision);
  for (Index last = width - 1; last < count; ++last) {
    const double top = values[last + 1 - width];
    if (values[last] < tied * top || values.back() >= (1.0 - precision) * top) continue;
    Index end = last + 1;
    while (end < count && values[end] >= (1.0 - precision) * top) ++end;
    return end;
  }
  return count;
}

}  // namespace

std::optional<arma::mat> leading_eigenvectors(const SymmetricOperator& c, Index count,
                                              const KrylovOptions& options) {
  // A pair must converge well for a missing copy to show.
  constexpr double kPairPrecision = 1e-6;
  const double precision =
      std::min(options.precision, c.width == kPairWidth ? kPairPrecision : 1.0);
  const double rounding = kEpsilon * std::sqrt(options.trace);
  bool lost_small_values = false;
  const auto accept = [&](const RitzPairs& pairs) -> Index {
    const arma::vec& values = pairs.values;
    const double noise = 64.0 * rounding * rounding;
    if (values[0] <= noise &&
        *std::max_element(pairs.residuals.begin(), pairs.residuals.end()) <= noise)
      return values.n_elem;
    const Index reachable = count_reachable(values, precision);
    const double floor = rounding * std::sqrt(std::abs(values[0]));
    for (Index j = 0; j < reachable; ++j) {
      // A residual r_j leaves r_j^2 / value_j in that of a smaller component.
      double needed = reachable < values.n_elem
                          ? 0.0
                          : 0.9 * std::min(precision * values[j],
                                           std::sqrt(precision * values[j] * values.back()));
      needed = std::min(needed, precision * values[j] / dilution(pairs.mixing[j], c.width));
      if (c.width == kPairWidth)
        needed = std::min(needed, separating_residual(values, j, precision));
      if (pairs.residuals[j] > std::max(needed, floor)) return 0;
    }
    lost_small_values = reachable < values.n_elem && !options.keeps_small_values;
    return count_complete(values, reachable, c.width, precision);
  };
  arma::mat vectors = uninitialized(c.order, count);
  Index steps_left = options.max_steps;
  for (Index locked = 0; locked < count;) {
    const Index accepted = lanczos(c, vectors, locked, precision, accept, steps_left);
    if (accepted == 0 || lost_small_values) return std::nullopt;
    locked += accepted;
  }
  return vectors;
}

}  // namespace loadstone
