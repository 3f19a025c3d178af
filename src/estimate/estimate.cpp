#include "estimate/estimate.h"

#include "estimate/rank.h"
#include "runtime/capacity.h"

namespace loadstone {
namespace {

// Prepares some of the columns, and reports a failure at its place among all.
Prepared prepare_columns(const Table& table, const std::vector<Index>& columns, const Spec& spec) {
  try {
    return spec.preparation->prepare(table.select_columns(columns), spec.scaling.select(columns));
  } catch (Failure& failure) {
    failure.column = columns[failure.column];
    if (failure.kind == "pair") failure.row = columns[failure.row];
    throw;
  }
}

Prepared prepare(const Table& table, const Spec& spec, std::vector<Index>& variables) {
  try {
    return spec.preparation->prepare(table, spec.scaling);
  } catch (const ColumnsFailure& constant) {
    if (spec.scaling.constant != Constant::kDrop) throw;
    if (constant.columns.size() == table.cols()) throw Failure("all_constant");
    const std::vector<Index> all = indices({0, table.cols()});
    std::set_difference(all.begin(), all.end(), constant.columns.begin(), constant.columns.end(),
                        std::back_inserter(variables));
    return prepare_columns(table, variables, spec);
  }
}

// Rows of weight zero take no part, whatever they hold.
Prepared prepare_weighty(const Table& table, const Spec& spec, std::vector<Index>& variables) {
  if (!table.is_weighted()) return prepare(table, spec, variables);
  const std::vector<Index> rows = weighty_rows(table);
  if (rows.empty()) throw Failure("weightless");
  try {
    return prepare(rows.size() == table.rows() ? table : table.select_rows(rows), spec, variables);
  } catch (Failure& failure) {
    if (failure.kind != "pair") failure.row = rows[failure.row];
    throw;
  }
}

}  // namespace

double Estimate::variance(Index component) const {
  const double sdev = scaling().sdev(components.values[component]);
  return sdev * sdev;
}

double Estimate::total_variance() const {
  return scaling().sum_of_squares() / scaling().divisor * scaling().unit * scaling().unit;
}

Index Estimate::rank() const {
  const Scaling& s = scaling();
  const double root_weight = std::sqrt(prepared.size.weight);
  std::vector<double> offsets(s.norms.size());
  for (Index j = 0; j < offsets.size(); ++j)
    offsets[j] = s.center[j].high * s.factor[j] * root_weight;
  return numerical_rank(components.values, components.rotation, s.norms, offsets);
}

std::unique_ptr<const Data> Estimate::data_of(const Table& rows) const {
  const Table used = variables.empty() ? rows : rows.select_columns(variables);
  return data_like(prepared.completion().complete(used, scaling()), scaling());
}

Estimate estimate(const Table& table, const Spec& spec, const Destination& to) {
  Estimate result{};
  result.prepared = prepare_weighty(table, spec, result.variables);
  const Data& data = *result.prepared.data;
  const bool is_rows = &data.table().storage() == &table.storage() && data.rows() == table.rows() &&
                       !table.is_weighted() && !result.prepared.alters_rows;
  const Index order = std::min(static_cast<Index>(result.prepared.size.count), data.cols());
  Keep keep = spec.keep;
  keep.most = std::min(keep.most, order);
  if (keep.tol < 0.0 && keep.share > 1.0) {
    const Index height = data.cols() + (to.scores ? table.rows() : 0);
    require_memory(static_cast<double>(height) * static_cast<double>(keep.most));
  }
  Components& components = result.components;
  components = spec.solver->solve(data, keep, {to.rotation, is_rows ? to.scores : nullptr});
  if (components.values.n_elem > order) components.values.resize(order);
  if (!to.scores) return result;
  result.scored = is_rows ? result.prepared.data : result.data_of(table);
  if (!is_rows) {
    components.scores = to.scores(table.rows(), components.rotation.cols);
    project(*result.scored, components.rotation, components.scores);
  }
  return result;
}

void project(const Data& data, const Operand& weights, const View& out) {
  if (weights.rows() != data.cols()) throw Failure("altered");
  data.multiply(Side::kTall, weights, out);
  const double unit = data.scaling().unit;
  if (unit != 1.0) scale_matrix(out, unit);
}

}  // namespace loadstone
