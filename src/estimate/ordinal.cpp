#include "estimate/ordinal.h"

#include "estimate/distributions.h"
#include "estimate/polychoric.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// Items have few values, and for those a search is faster than a sort.
std::vector<double> distinct(std::vector<double> values) {
  constexpr Index kFew = 32;
  std::vector<double> found;
  for (const double value : values) {
    if (std::count(found.begin(), found.end(), value) == 0) found.push_back(value);
    if (found.size() > kFew) break;
  }
  if (found.size() > kFew) found = std::move(values);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<double> row_weights(const Table& table) {
  return table.is_weighted() ? table.weights() : std::vector<double>(table.rows(), 1.0);
}

bool varies(const arma::vec& sizes) {
  const auto is_used = [](double size) { return size > 0.0; };
  const auto* const first = std::find_if(sizes.begin(), sizes.end(), is_used);
  return first != sizes.end() && std::any_of(first + 1, sizes.end(), is_used);
}

// `correlate(a, b)` is not a number if the pair has no correlation.
template <class Correlate>
arma::mat over_pairs(const std::vector<Ordinal>& variables, const Correlate& correlate) {
  const Index order = variables.size();
  arma::mat result(order, order, arma::fill::eye);
  parallel_for(order, [&](Index task) {
    const Index b = order - 1 - task;
    for (Index a = 0; a < b; ++a) {
      checkpoint();
      if (varies(variables[a].margin.sizes) && varies(variables[b].margin.sizes))
        result.at(a, b) = correlate(a, b);
    }
  });
  const arma::uvec undefined = arma::find_nonfinite(result);
  if (!undefined.is_empty()) throw Failure("pair", undefined[0] / order, undefined[0] % order);
  return arma::symmatu(result);
}

}  // namespace

Ordinal as_ordinal(const Table& table, Index column) {
  const Index n = table.rows();
  std::vector<double> scratch(n);
  const double* const values = table.read(column, {0, n}, scratch.data());
  const auto counts = [&](Index i) { return !std::isnan(values[i]) && table.weight(i) > 0.0; };
  std::vector<double> present;
  present.reserve(n);
  for (Index i = 0; i < n; ++i) {
    if (counts(i)) present.push_back(values[i]);
  }
  const std::vector<double> levels = distinct(std::move(present));
  Ordinal result{{arma::vec(levels), arma::zeros(levels.size())},
                 std::vector<std::uint32_t>(n, static_cast<std::uint32_t>(levels.size()))};
  for (Index i = 0; i < n; ++i) {
    if (!counts(i)) continue;
    result.codes[i] = static_cast<std::uint32_t>(
        std::lower_bound(levels.begin(), levels.end(), values[i]) - levels.begin());
    result.margin.sizes[result.codes[i]] += table.weight(i);
  }
  return result;
}

arma::vec mid_ranks(const arma::vec& sizes) {
  return (arma::cumsum(sizes) - 0.5 * sizes) / arma::accu(sizes);
}

arma::vec normal_means(const arma::vec& sizes) {
  arma::vec densities = normal_thresholds(sizes);
  densities.transform(normal_density);
  return -arma::diff(densities) / sizes * arma::accu(sizes);
}

arma::mat polychoric_matrix(const std::vector<Ordinal>& variables, const Table& table) {
  const std::vector<double> weights = row_weights(table);
  double one_row = HUGE_VAL;
  for (Index i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0.0) one_row = std::min(one_row, weights[i] / table.copies(i));
  }
  std::vector<arma::vec> thresholds;
  thresholds.reserve(variables.size());
  for (const Ordinal& variable : variables)
    thresholds.push_back(normal_thresholds(variable.margin.sizes));
  return over_pairs(variables, [&](Index a, Index b) {
    // The last row and column take the gaps.
    arma::mat counts(thresholds[a].n_elem, thresholds[b].n_elem, arma::fill::zeros);
    for (Index i = 0; i < weights.size(); ++i)
      counts.at(variables[a].codes[i], variables[b].codes[i]) += weights[i];
    counts.resize(counts.n_rows - 1, counts.n_cols - 1);
    if (!varies(arma::sum(counts, 1)) || !varies(arma::sum(counts, 0).t())) return arma::datum::nan;
    return polychoric(std::move(counts), thresholds[a], thresholds[b], one_row);
  });
}

arma::mat spearman_matrix(const std::vector<Ordinal>& variables, const Table& table) {
  const std::vector<double> weights = row_weights(table);
  // The centred ranks of x among the rows that have y, of unit weighted length, and 0 for a gap.
  const auto ranks = [&](const Ordinal& x, const Ordinal& y) -> arma::vec {
    arma::vec sizes(x.margin.sizes.n_elem + 1, arma::fill::zeros);
    for (Index i = 0; i < weights.size(); ++i) {
      if (y.codes[i] < y.margin.sizes.n_elem) sizes[x.codes[i]] += weights[i];
    }
    sizes.back() = 0.0;
    arma::vec centred = mid_ranks(sizes) - 0.5;
    centred.back() = 0.0;
    return centred / (varies(sizes) ? std::sqrt(arma::accu(sizes % arma::square(centred)))
                                    : arma::datum::nan);
  };
  return over_pairs(variables, [&](Index a, Index b) {
    const arma::vec x = ranks(variables[a], variables[b]);
    const arma::vec y = ranks(variables[b], variables[a]);
    double sum = 0.0;
    for (Index i = 0; i < weights.size(); ++i)
      sum += weights[i] * x[variables[a].codes[i]] * y[variables[b].codes[i]];
    return sum;
  });
}

}  // namespace loadstone
