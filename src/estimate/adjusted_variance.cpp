#include "estimate/adjusted_variance.h"

#include <optional>

#include "linalg/cholesky.h"
#include "runtime/failure.h"

// With V'SV = R'R, the adjusted variances are the squares of R's diagonal. Their sum is the trace
// of B'V'SVB, where B = R^-1 diag(R) holds the regressions. B minimises that trace, so the gradient
// in V is 2 S V B B'.
namespace loadstone {
namespace {

struct Point {
  arma::mat rotation;
  arma::vec variances;
  arma::mat ascent;  // the gradient along each unit sphere, over the component's variance
};

// Nothing if a component depends on the earlier ones.
std::optional<Point> evaluate(const SymmetricOperator& s, arma::mat rotation,
                              const arma::mat& allowed) {
  rotation.each_row() /= arma::sqrt(arma::sum(arma::square(rotation)));
  const arma::mat mapped = images(s, rotation);
  arma::mat r = product(transposed(rotation), mapped);
  const arma::rowvec unadjusted = r.diag().t();
  if (!cholesky(r)) return std::nullopt;
  const arma::mat regressions = invert_upper(r).eval().each_row() % r.diag().t();
  arma::mat ascent = product(mapped, gram(transposed(regressions))) % allowed;
  ascent -= rotation.each_row() % arma::sum(ascent % rotation);
  ascent.each_row() /= unadjusted;
  return Point{std::move(rotation), arma::square(r.diag()), std::move(ascent)};
}

}  // namespace

AdjustedComponents raise_adjusted_variance(const CrossProduct& s, arma::mat rotation) {
  constexpr double kLeastGain = 1e-9;
  constexpr double kLeastMove = 1e-7;
  const arma::uvec used = arma::find(arma::any(rotation, 1));
  const SymmetricOperator among = s.among(used);
  const arma::mat allowed = arma::abs(arma::sign(rotation.rows(used)));
  std::optional<Point> now = evaluate(among, rotation.rows(used), allowed);
  if (!now) throw Failure("variance_exhausted", rotation.n_cols - 1);
  for (double step = 1.0; step * arma::abs(now->ascent).max() > kLeastMove;) {
    std::optional<Point> next = evaluate(among, now->rotation + step * now->ascent, allowed);
    const double gain = next ? arma::accu(next->variances - now->variances) : 0.0;
    if (gain <= 0.0) {
      step *= 0.25;
      continue;
    }
    // Barzilai and Borwein's step, from the curvature along the last one.
    const arma::mat move = next->rotation - now->rotation;
    const double bend = arma::accu(move % (now->ascent - next->ascent));
    step = bend > 0.0 ? arma::accu(arma::square(move)) / bend : 2.0 * step;
    now = std::move(next);
    if (gain <= kLeastGain * arma::accu(now->variances)) break;
  }
  rotation.rows(used) = now->rotation;
  return {std::move(rotation), now->variances};
}

// Cholesky's factorisation with pivoting. Ties go to the first.
AdjustedComponents most_variance_first(const CrossProduct& s, const arma::mat& rotation) {
  arma::mat left = product(transposed(rotation), images(s.whole, rotation));
  AdjustedComponents result{arma::mat(arma::size(rotation)), arma::vec(rotation.n_cols)};
  for (Index j = 0; j < rotation.n_cols; ++j) {
    const arma::vec variances = left.diag();
    if (!(variances.max() > 0.0)) throw Failure("variance_exhausted", j);
    const Index next = arma::as_scalar(arma::find(variances >= (1.0 - 1e-12) * variances.max(), 1));
    result.rotation.col(j) = rotation.col(next);
    result.variances[j] = variances[next];
    const arma::vec explained = left.col(next) / std::sqrt(variances[next]);
    multiply(explained, transposed(explained), left, Update::kSubtract);
    left(next, next) = 0.0;
  }
  return result;
}

}  // namespace loadstone
