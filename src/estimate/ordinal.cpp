#include "estimate/ordinal.h"

#include "estimate/distributions.h"
#include "estimate/polychoric.h"
#include "estimate/recoding.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

using Entries = std::vector<std::pair<double, double>>;  // values with their weights

// Items have few values, and for those a tally is faster than a sort.
Entries tallied(Entries entries) {
  constexpr Index kFew = 32;
  std::vector<double> values;
  Entries tally;
  for (const auto& [value, weight] : entries) {
    Index place = count_at_most(values, value);
    if (place == 0 || values[place - 1] != value) {
      if (values.size() == kFew) {
        std::sort(entries.begin(), entries.end(),
                  [](auto& a, auto& b) { return a.first < b.first; });
        return entries;
      }
      const auto offset = static_cast<std::ptrdiff_t>(place++);
      values.insert(values.begin() + offset, value);
      tally.emplace(tally.begin() + offset, value, 0.0);
    }
    tally[place - 1].second += weight;
  }
  return tally;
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
      if (varies(variables[a].sizes) && varies(variables[b].sizes))
        result.at(a, b) = correlate(a, b);
    }
  });
  const arma::uvec undefined = arma::find_nonfinite(result);
  if (!undefined.is_empty()) throw Failure("pair", undefined[0] / order, undefined[0] % order);
  return arma::symmatu(result);
}

}  // namespace

Margin margin_of(const Table& table, Index column) {
  std::vector<double> scratch(table.rows());
  const double* const values = table.read(column, {0, table.rows()}, scratch.data());
  Entries entries;
  entries.reserve(table.rows());
  for (Index i = 0; i < table.rows(); ++i) {
    if (!std::isnan(values[i])) entries.emplace_back(values[i], table.weight(i));
  }
  Margin margin;
  for (const auto& [value, weight] : tallied(std::move(entries))) {
    if (margin.values.empty() || margin.values.back() != value) {
      margin.values.push_back(value);
      margin.sizes.push_back(0.0);
    }
    margin.sizes.back() += weight;
  }
  return margin;
}

Ordinal as_ordinal(const Table& table, Index column) {
  const Margin margin = margin_of(table, column);
  std::vector<double> scratch(table.rows());
  const double* const values = table.read(column, {0, table.rows()}, scratch.data());
  std::vector<std::uint32_t> codes(table.rows());
  for (Index i = 0; i < codes.size(); ++i) {
    codes[i] = static_cast<std::uint32_t>(
        std::isnan(values[i]) ? margin.values.size() : count_at_most(margin.values, values[i]) - 1);
  }
  return {arma::vec(margin.sizes), std::move(codes)};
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
  for (const Ordinal& variable : variables) thresholds.push_back(normal_thresholds(variable.sizes));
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
    arma::vec sizes(x.sizes.n_elem + 1, arma::fill::zeros);
    for (Index i = 0; i < weights.size(); ++i) {
      if (y.codes[i] < y.sizes.n_elem) sizes[x.codes[i]] += weights[i];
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
