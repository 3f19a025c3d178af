#include "estimate/regular_rows.h"

#include "estimate/distributions.h"
#include "estimate/outlyingness.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"

// ROBPCA (Hubert, Rousseeuw and Vanden Branden, 2005) finds a core of rows. Its fixed cutoffs also
// drop many clean ones, most of all from small or wide data, and limits fitted to the rest would be
// too tight. So each row is then tested against the fit of the others, at a false discovery rate
// (Cerioli and Farcomeni, 2011): clean data keep all their rows, and the cutoffs tighten as
// outliers become common.
namespace loadstone {
namespace {

// Distances within rounding of zero count as equal.
arma::vec floored_distances(const Placement& placed, const arma::vec& kept) {
  const arma::vec sizes = arma::max(arma::abs(placed.scores.coordinates), 1);
  const double floor = 1e-6 * weighted_quantile(sizes, kept, 0.9);
  if (floor == 0.0) throw Failure("identical_rows");
  return arma::clamp(placed.distances / floor, 1.0, arma::datum::inf);
}

// Wilson and Hilferty: the cube root of a squared distance is close to normal.
arma::vec normalized(arma::vec distances) {
  return distances.transform([](double distance) { return std::cbrt(distance * distance); });
}

// The rows near the fit of the least outlying ones, and in the MCD of the scores on it. A cluster
// can hide among many residual dimensions, so they must be in that of the classical scores too.
arma::vec core_rows(const Candidates& rows, const arma::vec& least_outlying, double share) {
  const arma::vec& weights = rows.weights;
  const Placement placed = rows.place(least_outlying);
  const arma::vec residuals = normalized(floored_distances(placed, least_outlying));
  const Spread spread = UnivariateMcd(share)(residuals(rows.sample));
  const double cutoff = spread.center + normal_quantile(kReweightingLevel) * spread.scale;
  const auto within_mcd = [&](const Points& scores, const arma::vec& candidates) -> arma::vec {
    const double part = std::min(share * arma::accu(weights) / arma::accu(candidates), 1.0);
    const arma::vec distances = mcd_distances(scores, candidates, least_outlying, part);
    return candidates % (distances <= chi_squared_quantile(kReweightingLevel, scores.blur.n_elem));
  };
  return within_mcd(placed.scores, within_mcd(rows.classical, weights % (residuals <= cutoff)));
}

// The rows that are kept, for judging each row by the others.
class Reference {
 public:
  explicit Reference(const arma::vec& kept)
      : shares_(kept / arma::accu(kept)), size_(1.0 / arma::accu(arma::square(shares_))) {}

  // 1 - h, where h = share (1 + d^2) is a row's leverage. Without it, its d^2 would be d^2 / (1 -
  // h).
  arma::vec unexplained(const arma::vec& distances) const {
    return arma::clamp(1.0 - shares_ % (1.0 + distances), kEpsilon, 1.0);
  }

  // A residual as if its row had no part in the fit and lay at the centre.
  arma::vec studentized(const arma::vec& residuals, const arma::vec& distances) const {
    const arma::vec rest = unexplained(distances);
    return residuals / rest / arma::sqrt(1.0 + (1.0 + distances / rest) / size_);
  }

  // Hotelling's test of each row against the others.
  arma::vec p_values(const arma::vec& distances, Index dimension) const {
    const auto k = static_cast<double>(dimension);
    arma::vec result = distances / unexplained(distances);
    for (Index i = 0; i < result.n_elem; ++i) {
      const double others = shares_[i] > 0.0 ? size_ - 1.0 : size_;
      const double degrees = std::max(others - k, 1.0);
      result[i] = approximate_f_tail(result[i] * degrees / (k * (others + 1.0)), k, degrees);
    }
    return result;
  }

  // The same for one value, of which only large ones count.
  arma::vec upper_p_values(const arma::vec& values, double least_variance = 1e-18) const {
    const arma::vec centred = values - arma::accu(shares_ % values);
    const double variance = std::max(arma::accu(shares_ % arma::square(centred)), least_variance);
    const arma::vec excess = arma::clamp(centred, 0.0, arma::datum::inf);
    return 0.5 * p_values(arma::square(excess) / variance, 1);
  }

  // The same for lying towards the mean of the dropped rows, if those form a cluster: its squared
  // distance must be large after thrice what chance adds. A few chance rows would only confirm
  // themselves.
  arma::vec cluster_p_values(const arma::mat& whitened, const arma::vec& dropped) const {
    constexpr double kLeastSeparation = 6.0;
    const auto k = static_cast<double>(whitened.n_cols);
    const arma::vec shares = arma::normalise(dropped, 1);
    const arma::vec mean = product(transposed(whitened), shares);
    const double separation = arma::accu(arma::square(mean)) * (size_ - k - 2.0) / size_ -
                              3.0 * k * (arma::accu(arma::square(shares)) + 1.0 / size_);
    if (separation < kLeastSeparation) return arma::ones(shares.n_elem);
    return upper_p_values(product(whitened, mean), arma::accu(arma::square(mean)));
  }

 private:
  arma::vec shares_;
  double size_;
};

// For each row, the least of four p-values, times four: for its distances within the components,
// from them and within the classical ones, and for lying towards the rows that have been dropped.
arma::vec test_rows(const Candidates& rows, const arma::vec& kept) {
  const Placement placed = rows.place(kept);
  const Reference reference(kept);
  const arma::vec within = fit_ellipsoid(placed.scores, kept).distances;
  // A residual of zero stays at the floor.
  const arma::vec residuals =
      1.0 + reference.studentized(floored_distances(placed, kept) - 1.0, within);
  const Ellipsoid wider = fit_ellipsoid(rows.classical, kept);
  const arma::mat p_values =
      arma::join_rows(reference.p_values(within, placed.scores.blur.n_elem),
                      reference.upper_p_values(normalized(residuals)),
                      reference.p_values(wider.distances, rows.classical.blur.n_elem),
                      reference.cluster_p_values(wider.whitened, rows.weights - kept));
  return static_cast<double>(p_values.n_cols) * arma::min(p_values, 1);
}

// Benjamini and Hochberg's rule, which here leaves at least `share` of the weight.
arma::vec without_discoveries(const arma::vec& p_values, const arma::vec& weights, double share) {
  constexpr double kFalseDiscoveryRate = 0.02;
  const arma::uvec small = arma::find(p_values <= kFalseDiscoveryRate);
  const arma::uvec order = small(arma::sort_index(p_values(small)));
  const arma::vec dropped = arma::cumsum(weights(order)) / arma::accu(weights);
  double cutoff = -1.0;
  for (Index i = 0; i < order.n_elem && dropped[i] <= 1.0 - share; ++i) {
    if (p_values[order[i]] <= kFalseDiscoveryRate * dropped[i]) cutoff = p_values[order[i]];
  }
  return weights % (p_values > cutoff * (1.0 + 1e-6));
}

}  // namespace

arma::vec regular_rows(const Candidates& rows, double clean_share, double least_share) {
  constexpr Index kReweightings = 4;
  const arma::vec outlying = outlyingness(rows.centred, rows.sample, rows.classical.coordinates,
                                          UnivariateMcd(clean_share));
  arma::vec kept = core_rows(rows, keep_least(outlying, rows.weights, clean_share), clean_share);
  for (Index step = 0; step < kReweightings; ++step) {
    report_progress(step + 2, kReweightings + 3);
    const arma::vec next = without_discoveries(test_rows(rows, kept), rows.weights, least_share);
    if (arma::all(next == kept)) break;
    kept = next;
  }
  return kept;
}

}  // namespace loadstone
