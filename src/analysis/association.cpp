#include "analysis/association.h"

#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

struct Association {
  double r2 = kUndefined;
  double correlation = kUndefined;
  double score = kUndefined;
};

// The rows that a covariate can use, with weights that sum to one.
struct Sample {
  std::vector<Index> rows;
  std::vector<double> weights;
};

Sample usable_rows(const double* values, const double* scores, Index count,
                   const std::vector<double>& weights) {
  Sample sample;
  double total = 0.0;
  for (Index i = 0; i < count; ++i) {
    const double weight = weights.empty() ? 1.0 : weights[i];
    if (std::isnan(values[i]) || std::isnan(scores[i]) || !(weight > 0.0)) continue;
    sample.rows.push_back(i);
    sample.weights.push_back(weight);
    total += weight;
  }
  for (double& weight : sample.weights) weight /= total;
  return sample;
}

// The sample's values with weighted mean 0 and variance 1, or none if they are constant.
// Subtracting the first is exact for close values, so an offset costs no digits.
std::vector<double> standardized(const double* values, const Sample& sample) {
  std::vector<double> z(sample.rows.size());
  double largest = 0.0;
  for (Index i = 0; i < z.size(); ++i) {
    z[i] = values[sample.rows[i]] - values[sample.rows[0]];
    largest = std::max(largest, std::abs(z[i]));
  }
  if (largest == 0.0) return {};
  const double mean = dot(z.data(), sample.weights.data(), z.size());
  const double inverse = 1.0 / binary_unit(largest);
  double variance = 0.0;
  for (Index i = 0; i < z.size(); ++i) {
    z[i] = (z[i] - mean) * inverse;
    variance += sample.weights[i] * z[i] * z[i];
  }
  const double scale = 1.0 / std::sqrt(variance);
  for (double& value : z) value *= scale;
  return z;
}

// r = sum(w x t), and the terms of that sum estimate its variance.
Association with_numbers(const std::vector<double>& x, const std::vector<double>& t,
                         const Sample& sample) {
  double sum = 0.0;
  double variance = 0.0;
  for (Index i = 0; i < t.size(); ++i) {
    const double term = sample.weights[i] * x[i] * t[i];
    sum += term;
    variance += term * term;
  }
  const double r = std::clamp(sum, -1.0, 1.0);
  return {r * r, r, variance > 0.0 ? sum * sum / variance : 0.0};
}

struct Level {
  double weight = 0.0;
  double sum = 0.0;
  double squares = 0.0;
};

// The levels' means m have the variances v = sum(w^2 t^2) / sum(w)^2 under the null, and
// the statistic is sum((m - c)^2 / v) about their precision-weighted mean c.
Association with_factor(const Covariate& factor, const std::vector<double>& t,
                        const Sample& sample) {
  std::vector<Level> levels(factor.levels);
  for (Index i = 0; i < t.size(); ++i) {
    Level& level = levels[static_cast<Index>(factor.values[sample.rows[i]]) - 1];
    const double term = sample.weights[i] * t[i];
    level.weight += sample.weights[i];
    level.sum += term;
    level.squares += term * term;
  }
  double between = 0.0;
  double precision = 0.0;
  double first = 0.0;
  double second = 0.0;
  for (const Level& level : levels) {
    if (level.squares == 0.0) continue;
    between += level.sum * level.sum / level.weight;
    precision += level.weight * level.weight / level.squares;
    first += level.weight * level.sum / level.squares;
    second += level.sum * level.sum / level.squares;
  }
  return {std::min(between, 1.0), kUndefined, std::max(second - first * first / precision, 0.0)};
}

Index count_levels(const Covariate& factor, const Sample& sample) {
  std::vector<bool> seen(factor.levels);
  for (const Index row : sample.rows) seen[static_cast<Index>(factor.values[row]) - 1] = true;
  return static_cast<Index>(std::count(seen.begin(), seen.end(), true));
}

}  // namespace

Associations associate(const Operand& scores, const std::vector<double>& weights,
                       const std::vector<Covariate>& covariates) {
  const arma::mat undefined(covariates.size(), scores.cols(), arma::fill::value(kUndefined));
  const arma::vec zeros(covariates.size(), arma::fill::zeros);
  Associations result{undefined, undefined, undefined, zeros, zeros};
  parallel_for(covariates.size(), [&](Index j) {
    const Covariate& covariate = covariates[j];
    const Sample sample =
        usable_rows(covariate.values, scores.stored(0, 0), scores.rows(), weights);
    const std::vector<double> x = standardized(covariate.values, sample);
    const Index parameters = covariate.levels == 0 ? 2 : count_levels(covariate, sample);
    if (x.empty() || parameters >= x.size()) return;
    result.df[j] = static_cast<double>(parameters - 1);
    result.rows[j] = static_cast<double>(x.size());
    for (Index a = 0; a < scores.cols(); ++a) {
      checkpoint();
      const std::vector<double> t = standardized(scores.stored(0, a), sample);
      if (t.empty()) continue;
      const Association found =
          covariate.levels == 0 ? with_numbers(x, t, sample) : with_factor(covariate, t, sample);
      result.r2.at(j, a) = found.r2;
      result.correlation.at(j, a) = found.correlation;
      result.score.at(j, a) = found.score;
    }
  });
  return result;
}

}  // namespace loadstone
