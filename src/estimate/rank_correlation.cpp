#include "estimate/rank_correlation.h"

#include "estimate/indefinite.h"
#include "estimate/ordinal.h"
#include "estimate/pairwise.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

std::vector<Ordinal> ordinal_columns(const Table& table) {
  std::vector<Ordinal> variables(table.cols());
  parallel_for(table.cols(), [&](Index j) { variables[j] = as_ordinal(table, j); });
  return variables;
}

Prepared prepare_correlations(arma::mat matrix, const ColumnMoments& moments, Scaling scaling) {
  for (Index j = 0; j < matrix.n_cols; ++j) {
    if (scaling.factor[j] == 0.0) matrix(j, j) = 0.0;
    // A variable's spread is that of its values, with nothing for its gaps.
    if (!moments.gap_weights.empty())
      scaling.scale[j] /= std::sqrt(1.0 - moments.gap_weights[j] / moments.size.weight);
  }
  return prepare_indefinite({std::move(matrix), scaling.scale}, moments, scaling);
}

}  // namespace

Prepared ByRank::prepare(const Table& table, const ScalingRequest& request) const {
  // This names the first infinite value, whichever thread would have met one first.
  observed_moments(table);
  auto recodings = std::make_shared<std::vector<Recoding>>(table.cols());
  parallel_for(table.cols(), [&](Index j) {
    Margin margin = margin_of(table, j);
    if (margin.values.empty()) return;
    const arma::vec scores = scores_(arma::vec(margin.sizes));
    (*recodings)[j] = {std::move(margin.values), {scores.begin(), scores.end()}};
  });
  Prepared result = inner_->prepare(recoded(table, *recodings), request);
  result.completion = [recodings, inner = result.completion] {
    Completion completion = inner();
    completion.recodings = *recodings;
    return completion;
  };
  return result;
}

Prepared Polychoric::prepare(const Table& table, const ScalingRequest& request) const {
  const ColumnMoments moments =
      allows_gaps_ ? checked_observed_moments(table) : column_moments(table);
  const Scaling scaling = plan_scaling(moments, request);
  const std::vector<Ordinal> variables = ordinal_columns(table);
  for (Index j = 0; j < variables.size(); ++j) {
    if (variables[j].sizes.n_elem > kMaxCategories) throw Failure("categories", j);
  }
  Prepared result = prepare_correlations(polychoric_matrix(variables, table), moments, scaling);
  if (!allows_gaps_) result.completion = [] { return Completion{}; };
  return result;
}

Prepared PairwiseSpearman::prepare(const Table& table, const ScalingRequest& request) const {
  const ColumnMoments moments = checked_observed_moments(table);
  if (moments.gap_weights.empty()) return Pairwise().prepare(table, request);
  const Scaling scaling = plan_scaling(moments, request);
  return prepare_correlations(spearman_matrix(ordinal_columns(table), table), moments, scaling);
}

}  // namespace loadstone
