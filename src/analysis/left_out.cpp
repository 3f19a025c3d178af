#include "analysis/left_out.h"

#include "linalg/secular.h"

namespace loadstone {

// The new eigenvalues m solve a secular equation, and their vectors are t / (values - m).
Remoteness left_out(const std::vector<double>& values, const std::vector<double>& squares,
                    double pull, Index k) {
  constexpr double kNegligible = 1e-20;
  constexpr double kMostLeverage = 1.0 - 1e-6;
  const Index count = values.size();
  std::vector<double> poles(count);
  std::vector<double> row(count);
  double leverage = 0.0;
  for (Index j = 0; j < count; ++j) {
    poles[j] = -values[j];
    row[j] = std::sqrt(std::max(squares[j], kNegligible * values[j]));
    if (j < k) leverage += row[j] * row[j] / values[j];
  }
  const double size = length(row.data(), count);
  scale_vector(row.data(), count, 1.0 / size);
  const double rho = std::min(pull, kMostLeverage / leverage) * size * size;
  // Subtracting each projection from the row itself keeps the digits of a small Q.
  std::vector<double> left = row;
  std::vector<double> direction(count);
  Remoteness result;
  for (const Root& root : secular_roots(poles, row, rho, k)) {
    kernels().divide_by_gaps(poles.data(), row.data(), count, root, direction.data());
    scale_vector(direction.data(), count, 1.0 / length(direction.data(), count));
    const double score = dot(direction.data(), left.data(), count);
    kernels().subtract_product(direction.data(), 0, count, 1, &score, left.data());
    result.t2 -= score * score / (root.origin + root.offset);
  }
  return {result.t2 * size * size, dot(left.data(), left.data(), count) * size * size};
}

}  // namespace loadstone
