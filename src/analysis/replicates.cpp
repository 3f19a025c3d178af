#include "analysis/replicates.h"

#include <atomic>

#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {

arma::mat replicate_all(Index size, Index times, const std::function<arma::vec(Index)>& replicate) {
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

Index count_degenerate(const arma::mat& replicates) {
  Index count = 0;
  for (Index j = 0; j < replicates.n_cols; ++j) count += std::isnan(replicates.at(0, j)) ? 1U : 0U;
  return count;
}

std::vector<double> sorted_row(const arma::mat& replicates, Index row) {
  std::vector<double> values;
  for (Index j = 0; j < replicates.n_cols; ++j) {
    if (!std::isnan(replicates.at(0, j))) values.push_back(replicates.at(row, j));
  }
  std::sort(values.begin(), values.end());
  return values;
}

double value_at(const std::vector<double>& sorted, double position) {
  const double inside = std::clamp(position, 0.0, static_cast<double>(sorted.size() - 1));
  const auto below = static_cast<Index>(inside);
  const double above = sorted[std::min(below + 1, sorted.size() - 1)];
  return sorted[below] + (inside - static_cast<double>(below)) * (above - sorted[below]);
}

double quantile(const std::vector<double>& sorted, double probability) {
  return value_at(sorted, probability * static_cast<double>(sorted.size() - 1));
}

}  // namespace loadstone
