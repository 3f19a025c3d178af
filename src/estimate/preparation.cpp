#include "estimate/preparation.h"

namespace loadstone {

Table Completion::complete(const Table& rows, const Scaling& scaling) const {
  const Table values = recodings.empty() ? rows : recoded(rows, recodings);
  if (model) return complete_rows(values, scaling, *model);
  return fill.empty() ? values : values.filled(fill);
}

Prepared AsGiven::prepare(const Table& table, const ScalingRequest& request) const {
  return prepare_moments(table, column_moments(table), request);
}

Prepared MeanFilling::prepare(const Table& table, const ScalingRequest& request) const {
  const ColumnMoments moments = checked_observed_moments(table);
  const std::vector<double> means = moments.rounded_means();
  Prepared result =
      prepare_moments(moments.gap_weights.empty() ? table : table.filled(means), moments, request);
  result.completion = [means] { return Completion{means, std::nullopt}; };
  return result;
}

Prepared prepare_moments(const Table& table, const ColumnMoments& moments,
                         const ScalingRequest& request) {
  return {make_data(table, plan_scaling(moments, request)), moments.size, moments.rounded_means()};
}

std::unique_ptr<const Data> data_like(const Table& rows, Scaling scaling) {
  scaling.norms.clear();
  scaling.removes_means = false;
  return make_data(rows.weighted({}), std::move(scaling));
}

}  // namespace loadstone
