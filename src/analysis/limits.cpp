#include "analysis/limits.h"

#include "analysis/replicates.h"
#include "estimate/distributions.h"

// All the work is on cube roots, which make a chi-square nearly normal (Wilson and Hilferty, 1931).
namespace loadstone {
namespace {

using Distance = double Remoteness::*;

std::vector<double> sorted(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values;
}

// The exponent at which the fitted rows fall short of the mean that the eigenvalues give.
double gap_exponent(const ReferenceRows& rows, Distance distance, double expected, double usual) {
  double weight = 0.0;
  double gaps = 0.0;
  double sum = 0.0;
  for (Index i = 0; i < rows.weights.size(); ++i) {
    weight += rows.weights[i];
    gaps += rows.weights[i] * rows.gap_shares[i];
    sum += rows.weights[i] * (rows.distances[i].*distance);
  }
  if (!(gaps > 0.0 && sum > 0.0 && expected > 0.0)) return usual;
  const double exponent = std::log(sum / weight / expected) / std::log1p(-gaps / weight);
  return std::clamp(exponent, 0.5 * usual, 1.0 + usual);
}

// The quantile of the distances that are not gross outliers, which would otherwise hide each other.
// Where fewer than a few rows lie beyond it, it is extended from the last that they can show.
double clean_quantile(const std::vector<double>& roots, const LimitOptions& options) {
  constexpr double kFence = 6.0;  // 4.7 standard deviations, for normal values
  constexpr double kRowsBeyond = 2.5;
  const double quartile = quantile(roots, 0.75);
  const double spread = quartile - quantile(roots, 0.5);
  const double fence = spread > 1e-8 * quartile ? quartile + kFence * spread : HUGE_VAL;
  const std::vector<double> clean(roots.begin(),
                                  std::upper_bound(roots.begin(), roots.end(), fence));
  const auto n = static_cast<double>(clean.size());
  const double shown = std::min(options.level, std::max(1.0 - kRowsBeyond / n, 0.75));
  // A new row falls below the i-th of n with probability i / (n + 1).
  const double value =
      value_at(clean, options.for_new_rows ? shown * (n + 1.0) - 1.0 : shown * n - 0.5);
  if (shown == options.level) return value;
  const double median = quantile(clean, 0.5);
  return median + (value - median) * normal_quantile(options.level) / normal_quantile(shown);
}

Limit limit_of(const ReferenceRows& rows, Distance distance, GapEffect effect,
               const LimitOptions& options) {
  const Index n = rows.distances.size();
  std::vector<double> roots(n);
  for (Index i = 0; i < n; ++i)
    roots[i] = rows.distances[i].*distance / std::pow(1.0 - rows.gap_shares[i], effect.exponent);
  const double median = quantile(sorted(roots), 0.5);
  if (median > 0.0) effect.mean = median / std::pow(1.0 - 2.0 / (9.0 * effect.degrees), 3);
  for (Index i = 0; i < n; ++i) {
    roots[i] = std::cbrt(effect.to_complete(rows.distances[i].*distance, rows.gap_shares[i]));
  }
  const double root = clean_quantile(sorted(roots), options);
  // Rows that tie with the limit are within it, whatever their rounding.
  return {root * root * root * (1.0 + 1e-9), effect};
}

}  // namespace

double GapEffect::part(double gap_share) const {
  return std::max(std::pow(1.0 - gap_share, exponent), std::min(0.5 / degrees, 1.0));
}

// The cube root of a chi-square over its d degrees has mean 1 - v and variance v = 2 / (9 d).
double GapEffect::convert(double distance, double part_before, double part_after) const {
  if (part_before == part_after) return distance;
  if (degrees == HUGE_VAL) return distance * part_after / part_before;
  const double v = 2.0 / (9.0 * degrees);
  const double deviation = std::cbrt(distance / (mean * part_before)) - (1.0 - v / part_before);
  const double root = 1.0 - v / part_after + deviation * std::sqrt(part_before / part_after);
  return mean * part_after * std::pow(std::max(root, 0.0), 3);
}

double GapEffect::to_complete(double distance, double gap_share) const {
  return convert(distance, part(gap_share), 1.0);
}

double GapEffect::from_complete(double distance, double gap_share) const {
  return convert(distance, 1.0, part(gap_share));
}

Limits outlier_limits(const FittedSample& sample, const LimitOptions& options) {
  const Index k = options.count;
  const auto reference = options.assumes_normal ? normal_reference : fitted_reference;
  const ReferenceRows rows = reference(sample, k, options.for_new_rows);
  const PowerSums rest = remaining_variance(sample, k);
  const double n = sample.effective_rows;
  const auto count = static_cast<double>(k);
  GapEffect t2{0.0};
  GapEffect q{1.0};
  if (!sample.gap_shares.empty() && !options.assumes_normal) {
    const ReferenceRows fitted = options.for_new_rows ? reference(sample, k, false) : rows;
    t2.exponent = gap_exponent(fitted, &Remoteness::t2, count * (n - 1.0) / n, t2.exponent);
    q.exponent = gap_exponent(fitted, &Remoteness::q, rest.linear * (n - 1.0) / n, q.exponent);
  }
  if (rest.linear > 0.0) {
    // Box (1954). The spread of sample eigenvalues adds 1 / (n - 1 - k) to the ratio.
    const double ratio =
        rest.square / rest.linear / rest.linear - 1.0 / std::max(n - 1.0 - count, 1.0);
    const double most = std::max(static_cast<double>(sample.rotation.rows()) - count, 1.0);
    q.degrees = 1.0 / std::max(ratio, 1.0 / most);
  }
  return {limit_of(rows, &Remoteness::t2, t2, options), limit_of(rows, &Remoteness::q, q, options)};
}

}  // namespace loadstone
