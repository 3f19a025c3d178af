#include "analysis/rotation_descent.h"

#include "linalg/cholesky.h"
#include "linalg/orthonormalize.h"
#include "runtime/parallel.h"

// Gradient projection (Jennrich, 2001 and 2002): step against the part of the
// gradient that is tangent to the set of admissible axes, and return to that set.
namespace loadstone {
namespace {

double inner(const arma::mat& a, const arma::mat& b) {
  return dot(a.memptr(), b.memptr(), a.n_elem);
}

struct Point {
  arma::mat axes;
  arma::mat rotation;
  arma::mat tangent;
  double value = HUGE_VAL;
  double rounding = 0.0;  // how far rounding may move the value or the tangent
};

// Orthonormal axes X give L = A X, the gradient G = A' dQ/dL, and the tangent X skew(X'G).
Point orthogonal_point(const arma::mat& loadings, const Criterion& criterion, arma::mat axes) {
  orthonormalize(axes, 0);
  const arma::mat rotated = product(loadings, axes);
  const Complexity q = criterion(rotated);
  const arma::mat moment = product(transposed(rotated), q.gradient);
  const arma::mat skew = 0.5 * (moment - moment.t());
  return {axes, axes, product(axes, skew), q.value, std::sqrt(inner(moment, moment))};
}

// With unit axes the tangent is G - X diag(X'G). For L = A X, G is as above; for
// L = A X^-T, it is -X^-T (dQ/dL)' L. Axes that have all but collapsed have an infinite value.
Point oblique_point(const arma::mat& loadings, const Criterion& criterion, arma::mat axes,
                    bool pattern) {
  constexpr double kLeastSine = 1e-3;
  const Index k = axes.n_cols;
  for (Index j = 0; j < k; ++j) View(axes).scale_column(j, 1.0 / length(axes.colptr(j), k));
  arma::mat factor = gram(axes);
  if (!cholesky(factor) || factor.diag().min() < kLeastSine) return {};
  arma::mat inverse = axes.t();
  for (Index j = 0; j < k; ++j) solve_cholesky(factor, inverse.colptr(j));
  const arma::mat rotation = pattern ? arma::mat(inverse.t()) : axes;
  const arma::mat rotated = product(loadings, rotation);
  const Complexity q = criterion(rotated);
  const arma::mat gradient =
      pattern ? arma::mat(-product(rotation, product(transposed(q.gradient), rotated)))
              : product(transposed(loadings), q.gradient);
  const arma::mat radial = axes.each_row() % arma::sum(axes % gradient, 0);
  return {axes, rotation, gradient - radial, q.value, std::sqrt(inner(gradient, gradient))};
}

Point evaluate(const arma::mat& loadings, const Criterion& criterion, const arma::mat& axes,
               Geometry geometry) {
  Point point = geometry == Geometry::kOrthogonal
                    ? orthogonal_point(loadings, criterion, axes)
                    : oblique_point(loadings, criterion, axes, geometry == Geometry::kPattern);
  point.rounding = 1e-13 * (point.rounding + std::abs(point.value));
  return point;
}

// The step is Barzilai and Borwein's, s'y / y'y, which needs no difference of values
// and so still works where those are lost in rounding. It may raise the value, but
// not above a running mean of the earlier ones (Zhang and Hager, 2004).
std::optional<Point> descend(const arma::mat& loadings, const Criterion& criterion,
                             const arma::mat& start, const Descent& descent) {
  constexpr double kLongestMove = 0.2;
  constexpr double kShortestMove = 1e-6;
  constexpr double kMemory = 0.85;
  constexpr Index kMaxHalvings = 50;
  Point point = evaluate(loadings, criterion, start, descent.geometry);
  if (!std::isfinite(point.value)) return std::nullopt;
  double ceiling = point.value;
  double step = HUGE_VAL;
  for (Index iteration = 0;; ++iteration) {
    checkpoint();
    const double slope = std::sqrt(inner(point.tangent, point.tangent));
    if (slope <= std::max(descent.tolerance, point.rounding)) return point;
    if (iteration == descent.max_iterations) return std::nullopt;
    step = std::min(step, kLongestMove / slope);
    Point next;
    for (Index halvings = 0;; ++halvings, step *= 0.5) {
      if (halvings == kMaxHalvings) return std::nullopt;
      next = evaluate(loadings, criterion, point.axes - step * point.tangent, descent.geometry);
      if (!std::isfinite(next.value) && step * slope < kShortestMove) return std::nullopt;
      if (next.value <= ceiling - 1e-4 * step * slope * slope + point.rounding) break;
    }
    const arma::mat change = next.tangent - point.tangent;
    const double curvature = inner(next.axes - point.axes, change);
    step = curvature > 0.0 ? curvature / inner(change, change) : 2.0 * step;
    ceiling = kMemory * ceiling + (1.0 - kMemory) * next.value;
    point = std::move(next);
  }
}

}  // namespace

std::optional<arma::mat> minimize(const arma::mat& loadings, const Criterion& criterion,
                                  const std::vector<arma::mat>& starts, const Descent& descent) {
  std::optional<Point> best;
  for (const arma::mat& start : starts) {
    std::optional<Point> found = descend(loadings, criterion, start, descent);
    if (found && (!best || found->value < best->value - 1e3 * best->rounding)) {
      best = std::move(found);
    }
  }
  if (!best) return std::nullopt;
  return best->rotation;
}

}  // namespace loadstone
