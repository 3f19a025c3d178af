#include "analysis/resampling.h"

#include <atomic>
#include <numeric>
#include <optional>

#include "analysis/congruence.h"
#include "analysis/imputation.h"
#include "analysis/pairwise.h"
#include "analysis/rotation.h"
#include "data/composite.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"
#include "runtime/random.h"
#include "solver/covariance.h"
#include "solver/spectrum.h"

namespace loadstone {
namespace {

struct Estimate {
  arma::mat loadings;
  arma::vec eigenvalues;
  double total;
};

Estimate estimate_complete(const Table& table, const Analysis& analysis) {
  const Scaling scaling = plan_scaling(column_moments(table), analysis.request);
  const Data data(table, scaling);
  const Spectrum spectrum = decompose(data, Route::kAuto, analysis.k);
  if (count_kept(spectrum.values, std::min<Index>(analysis.k, spectrum.values.n_elem), 1e-13) <
      analysis.k) {
    throw Failure("rank");
  }
  const double unit = scaling.sdev(1.0);
  return {leading_rotation(data, spectrum, analysis.k),
          arma::square(spectrum.values.head(analysis.k) * unit),
          scaling.sum_of_squares() * unit * unit};
}

Estimate estimate_pairwise(const std::shared_ptr<const Table>& table, const Analysis& analysis) {
  Eigen eigen =
      decompose_covariance(pairwise_covariance(table, analysis.request).covariance, analysis.k);
  if (count_kept(eigen.values, analysis.k, 1e-14) < analysis.k) throw Failure("rank");
  return {std::move(eigen.vectors), eigen.values.head(analysis.k),
          arma::accu(arma::clamp(eigen.values, 0.0, arma::datum::inf))};
}

Estimate estimate(const std::shared_ptr<const Table>& whole, std::vector<Index> rows,
                  const Analysis& analysis) {
  std::shared_ptr<const Table> table = std::make_shared<const SelectedRows>(whole, std::move(rows));
  if (analysis.missing == "impute") table = impute(table, analysis.request, analysis.k).table;
  Estimate result = analysis.missing == "pairwise" ? estimate_pairwise(table, analysis)
                                                   : estimate_complete(*table, analysis);
  for (Index j = 0; j < analysis.k; ++j)
    View(result.loadings).scale_column(j, std::sqrt(result.eigenvalues[j]));
  return result;
}

arma::mat rotated(const arma::mat& loadings, const Analysis& analysis) {
  RotationSpec spec;
  spec.method = analysis.rotation;
  return product(loadings, find_rotation(loadings, spec));
}

template <class Replicate>
arma::mat replicate_all(Index size, Index times, const Replicate& replicate) {
  arma::mat results = uninitialized(size, times);
  std::atomic<Index> finished{0};
  parallel_for(times, [&](Index i) {
    try {
      results.col(i) = replicate(i);
    } catch (const Failure&) {
      results.col(i).fill(arma::datum::nan);
    }
    report_progress(++finished, times);
  });
  return results;
}

// R's default quantile (type 7) of sorted values.
double quantile(const std::vector<double>& sorted, double probability) {
  const double position = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<Index>(position);
  const double above = sorted[std::min(below + 1, sorted.size() - 1)];
  return sorted[below] + (position - static_cast<double>(below)) * (above - sorted[below]);
}

}  // namespace

arma::mat bootstrap(const std::shared_ptr<const Table>& table, const Analysis& analysis,
                    const arma::mat& reference, Index times, std::uint64_t seed) {
  const Index n = table->rows();
  return replicate_all(reference.n_elem + 2 * analysis.k, times, [&](Index i) -> arma::vec {
    PrivateRandom random(seed + i);
    std::vector<Index> counts(n);
    for (Index draw = 0; draw < n; ++draw) ++counts[random.below(n)];
    std::vector<Index> rows;
    rows.reserve(n);
    for (Index row = 0; row < n; ++row) rows.insert(rows.end(), counts[row], row);
    const Estimate fit = estimate(table, std::move(rows), analysis);
    const arma::mat aligned =
        analysis.rotation == "procrustes"
            ? product(fit.loadings, target_rotation(fit.loadings, reference, {}))
            : align_columns(rotated(fit.loadings, analysis), reference);
    return arma::join_cols(arma::vectorise(aligned), fit.eigenvalues, fit.eigenvalues / fit.total);
  });
}

arma::mat permuted_congruences(const std::shared_ptr<const Table>& table, Index first_size,
                               const Analysis& analysis, Index times, std::uint64_t seed) {
  const Index n = table->rows();
  return replicate_all(2 * analysis.k, times + 1, [&](Index i) -> arma::vec {
    PrivateRandom random(seed + i);
    // Each row joins the first group with the odds of the places that are left.
    std::vector<Index> first;
    std::vector<Index> second;
    for (Index row = 0; row < n; ++row) {
      const Index places = first_size - first.size();
      ((i == 0 ? 0 : random.below(n - row)) < places ? first : second).push_back(row);
    }
    const arma::mat a = rotated(estimate(table, std::move(first), analysis).loadings, analysis);
    const arma::mat b = estimate(table, std::move(second), analysis).loadings;
    const arma::mat matched = congruence(a, align_columns(rotated(b, analysis), a));
    const arma::mat turned = congruence(a, product(b, target_rotation(b, a, {})));
    return arma::join_cols(matched.diag(), turned.diag());
  });
}

arma::mat summarize_replicates(const arma::mat& replicates, double tail) {
  arma::mat summary(replicates.n_rows, 3);
  parallel_pieces({0, replicates.n_rows}, 16, [&](Range rows) {
    for (Index i = rows.first; i < rows.end(); ++i) {
      std::vector<double> values;
      for (Index j = 0; j < replicates.n_cols; ++j) {
        if (!std::isnan(replicates.at(0, j))) values.push_back(replicates.at(i, j));
      }
      if (values.size() < 2) throw Failure("degenerate");
      std::sort(values.begin(), values.end());
      const Moments moments = column_moments(DenseTable(values.data(), values.size(), 1));
      summary.at(i, 0) = moments.norms[0] / std::sqrt(moments.count - 1.0);
      summary.at(i, 1) = quantile(values, tail);
      summary.at(i, 2) = quantile(values, 1.0 - tail);
    }
  });
  return summary;
}

}  // namespace loadstone
