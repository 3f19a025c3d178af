#include "data/symmetry.h"

#include <cmath>

namespace loadstone {
namespace {

constexpr double kRounding = 1e-8;

}  // namespace

Symmetry inspect_symmetry(const Table& table, double slack) {
  const Index order = table.cols();
  std::vector<double> sd(order);
  for (Index j = 0; j < order; ++j) sd[j] = std::sqrt(table.cell(j, j));
  Symmetry found;
  for (Index j = 0; j < order; ++j) {
    for (Index i = j + 1; i < order; ++i) {
      const double value = table.cell(i, j);
      const double difference = std::abs(value - table.cell(j, i));
      const double bound = sd[i] * sd[j];
      // Negated, so that a NaN is a fault too.
      if (!(difference <= kRounding * bound)) return {Symmetry::Fault::kDiffersFromMirror, i, j};
      if (!(std::abs(value) <= (1.0 + slack) * bound)) return {Symmetry::Fault::kBeyondBound, i, j};
      found.exact = found.exact && difference == 0.0;
      found.diagonal = found.diagonal && value == 0.0;
    }
  }
  return found;
}

bool resembles_covariance(const Table& table) {
  const Symmetry found = inspect_symmetry(table, kRounding);
  if (found.fault != Symmetry::Fault::kNone || found.diagonal) return false;
  // Data that are a large offset and little else are symmetric to rounding too.
  const double first = table.cell(0, 0);
  for (Index j = 0; j < table.cols(); ++j) {
    for (Index i = j; i < table.cols(); ++i) {
      if (std::abs(table.cell(i, j) - first) > 1e4 * kRounding * first) return true;
    }
  }
  return false;
}

}  // namespace loadstone
