#include "analysis/resampling.h"

#include <atomic>

#include "analysis/congruence.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace loadstone {
namespace {

struct Solution {
  arma::mat loadings;
  arma::vec eigenvalues;
  double total;
};

Solution solve(const Table& rows, const Spec& spec) {
  const Estimate fit = estimate(rows, spec);
  const Index k = spec.keep.most;
  if (fit.rank() < k) throw Failure("rank");
  Solution result{to_matrix(fit.components.rotation), arma::vec(k), fit.total_variance()};
  for (Index j = 0; j < k; ++j) {
    result.eigenvalues[j] = fit.variance(j);
    View(result.loadings).scale_column(j, fit.scaling().sdev(fit.components.values[j]));
  }
  return result;
}

arma::mat rotated(const arma::mat& loadings, const RotationSpec& rotation) {
  return product(loadings, find_rotation(loadings, rotation));
}

arma::mat turned(const arma::mat& loadings, const arma::mat& target, const RotationSpec& rotation) {
  return product(loadings, target_rotation(loadings, target, rotation));
}

// Draws as many rows as there are, with replacement. Each comes once, with its count.
Table resample(const Table& table, PrivateRandom& random) {
  const Index n = table.rows();
  std::vector<double> counts(n);
  for (Index draw = 0; draw < n; ++draw) ++counts[random.below(n)];
  std::vector<Index> rows(n + 1);
  Index drawn = 0;
  for (Index row = 0; row < n; ++row) {
    rows[drawn] = row;
    drawn += counts[row] > 0.0 ? 1U : 0U;
  }
  rows.resize(drawn);
  return table.select_rows(rows).repeated(pick(counts, rows));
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

arma::mat bootstrap(const Table& table, const Analysis& analysis, const arma::mat& reference,
                    Index times, std::uint64_t seed) {
  return replicate_all(reference.n_elem + 2 * reference.n_cols, times, [&](Index i) -> arma::vec {
    PrivateRandom random(seed + i);
    const Solution fit = solve(resample(table, random), analysis.spec);
    const arma::mat aligned =
        analysis.rotation.method == "procrustes"
            ? turned(fit.loadings, reference, analysis.rotation)
            : align_columns(rotated(fit.loadings, analysis.rotation), reference);
    return arma::join_cols(arma::vectorise(aligned), fit.eigenvalues, fit.eigenvalues / fit.total);
  });
}

arma::mat permuted_congruences(const Table& table, Index first_size, const Analysis& analysis,
                               Index times, std::uint64_t seed) {
  const Index n = table.rows();
  const RotationSpec& rotation = analysis.rotation;
  return replicate_all(2 * analysis.spec.keep.most, times + 1, [&](Index i) -> arma::vec {
    PrivateRandom random(seed + i);
    // Each row joins the first group with the odds of the places that are left.
    std::vector<Index> first;
    std::vector<Index> second;
    for (Index row = 0; row < n; ++row) {
      const Index places = first_size - first.size();
      ((i == 0 ? 0 : random.below(n - row)) < places ? first : second).push_back(row);
    }
    const arma::mat a = rotated(solve(table.select_rows(first), analysis.spec).loadings, rotation);
    const arma::mat b = solve(table.select_rows(second), analysis.spec).loadings;
    const arma::mat matched = congruence(a, align_columns(rotated(b, rotation), a));
    return arma::join_cols(matched.diag(), congruence(a, turned(b, a, rotation)).diag());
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
      const ColumnMoments moments = column_moments(dense_table(values.data(), values.size(), 1));
      summary.at(i, 0) = moments.norms[0] / std::sqrt(moments.size.divisor());
      summary.at(i, 1) = quantile(values, tail);
      summary.at(i, 2) = quantile(values, 1.0 - tail);
    }
  });
  return summary;
}

}  // namespace loadstone
