#include "estimate/mcd.h"

#include "estimate/distributions.h"
#include "linalg/cholesky.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// The variance of a normal distribution over that of its innermost `share`.
double truncation_factor(double share, Index dimension) {
  if (share >= 1.0) return 1.0;
  return share / chi_squared_cdf(chi_squared_quantile(share, dimension), dimension + 2);
}

Spread spread_of(const arma::vec& values) { return {arma::mean(values), arma::stddev(values, 1)}; }

// The start of the run of `count` sorted values with the least variance. Every run holds the
// middle value, and sums grow outwards from it, so that no outlier's square is ever subtracted.
Index tightest_run(const arma::vec& sorted, Index count) {
  const Index n = sorted.n_elem;
  const Index middle = n / 2;
  arma::vec sums(n + 1, arma::fill::zeros);
  arma::vec squares(n + 1, arma::fill::zeros);
  const auto extend = [&](Index from, Index to) {
    const double deviation = sorted[std::min(from, to)] - sorted[middle];
    sums[to] = sums[from] + deviation;
    squares[to] = squares[from] + deviation * deviation;
  };
  for (Index i = middle; i < n; ++i) extend(i, i + 1);
  for (Index i = middle; i > 0; --i) extend(i, i - 1);
  const Index runs = n - count + 1;
  const arma::vec scatter =
      squares.head(runs) + squares.tail(runs) -
      arma::square(sums.head(runs) + sums.tail(runs)) / static_cast<double>(count);
  return arma::as_scalar(arma::find(scatter <= (1.0 + 1e-9) * scatter.min(), 1));
}

}  // namespace

double weighted_quantile(const arma::vec& values, const arma::vec& weights, double share) {
  std::vector<std::pair<double, double>> entries;
  entries.reserve(values.n_elem);
  for (Index i = 0; i < values.n_elem; ++i) {
    if (weights[i] > 0.0) entries.emplace_back(values[i], weights[i]);
  }
  const double total = arma::accu(weights);
  const double rounding = 1e-10 * total;
  double wanted = share * total;
  auto first = entries.begin();
  for (auto last = entries.end(); last - first > 1;) {
    const auto middle = first + (last - first) / 2;
    std::nth_element(first, middle, last, [](auto& a, auto& b) { return a.first < b.first; });
    double below = 0.0;
    for (auto entry = first; entry != middle; ++entry) below += entry->second;
    if (below >= wanted - rounding) {
      last = middle;
    } else {
      first = middle;
      wanted -= below;
    }
  }
  if (first->second > wanted + rounding || first + 1 == entries.end()) return first->first;
  return 0.5 * first->first + 0.5 * std::min_element(first + 1, entries.end())->first;
}

arma::vec keep_least(const arma::vec& values, const arma::vec& weights, double share) {
  // Rows that tie but for rounding go together.
  return weights % (values <= (1.0 + 1e-9) * weighted_quantile(values, weights, share));
}

UnivariateMcd::UnivariateMcd(double share)
    : share_(share),
      reach_(std::sqrt(chi_squared_quantile(kReweightingLevel, 1) * truncation_factor(share, 1))),
      correction_(truncation_factor(kReweightingLevel, 1)) {}

Spread UnivariateMcd::operator()(arma::vec values) const {
  std::sort(values.begin(), values.end());
  const Index n = values.n_elem;
  const auto wanted = static_cast<Index>(std::ceil(share_ * static_cast<double>(n)));
  const Index count = std::clamp(wanted, n / 2 + 1, n);
  const Spread raw = spread_of(values.subvec(tightest_run(values, count), arma::size(count, 1)));
  const arma::uvec near = arma::find(arma::abs(values - raw.center) <= reach_ * raw.scale);
  if (near.is_empty()) return raw;
  const Spread reweighted = spread_of(values(near));
  return {reweighted.center, reweighted.scale * std::sqrt(correction_)};
}

Ellipsoid fit_ellipsoid(const Points& points, const arma::vec& weights) {
  // If the rows lie in a plane, this leaves the others far from it, and ignores rounding across it.
  constexpr double kRidge = 1e-13;
  const arma::vec shares = weights / arma::accu(weights);
  const arma::mat centred =
      points.coordinates.each_row() - product(transposed(shares), points.coordinates);
  arma::mat factor = gram(arma::mat(centred.each_col() % arma::sqrt(shares)));
  factor.diag() += points.blur + kRidge * arma::trace(factor);
  if (!cholesky(factor)) throw Failure("identical_rows");
  arma::vec distances(centred.n_rows, arma::fill::zeros);
  arma::mat whitened = product(centred, invert_upper(factor));
  add_row_squares(whitened, distances.memptr());
  return {std::move(whitened), std::move(distances), 2.0 * arma::accu(arma::log(factor.diag()))};
}

arma::vec mcd_distances(const Points& points, const arma::vec& weights, const arma::vec& start,
                        double share) {
  constexpr double kLeastGain = 1e-3;
  const auto concentrated = [&](const Ellipsoid& from) {
    checkpoint();
    return fit_ellipsoid(points, keep_least(from.distances, weights, share));
  };
  Ellipsoid now = concentrated(fit_ellipsoid(points, start));
  for (double gain = 1.0; gain > kLeastGain;) {
    const double before = now.log_determinant;
    now = concentrated(now);
    gain = before - now.log_determinant;
  }
  return now.distances / truncation_factor(share, points.blur.n_elem);
}

}  // namespace loadstone
