#include "estimate/robust.h"

#include "estimate/distance.h"
#include "estimate/distributions.h"
#include "estimate/estimate.h"
#include "estimate/ordinal.h"
#include "estimate/outlyingness.h"
#include "estimate/regular_rows.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// The least step between the values of each variable, if they repeat as on a grid; otherwise zero.
arma::vec grid_steps(const Table& sample) {
  arma::vec steps(sample.cols(), arma::fill::zeros);
  parallel_for(sample.cols(), [&](Index j) {
    const arma::vec values(margin_of(sample, j).values);
    if (values.n_elem > 1 && 2 * values.n_elem <= sample.rows())
      steps[j] = arma::diff(values).min();
  });
  return steps;
}

// A value that is uniform within a step has the variance step^2 / 12.
Points as_points(const Operand& scores, const Estimate& fit, const arma::vec& steps) {
  const arma::mat blurs =
      to_matrix(fit.components.rotation).each_col() % (steps % arma::vec(fit.scaling().factor));
  return {to_matrix(scores) / fit.scaling().unit, arma::sum(arma::square(blurs)).t() / 12.0};
}

Placement place(const Table& table, const Estimate& fit, const arma::vec& steps) {
  const auto rows = fit.data_of(table);
  const View& rotation = fit.components.rotation;
  arma::mat scores = uninitialized(table.rows(), rotation.cols);
  project(*rows, rotation, scores);
  const arma::vec left(distances(*rows, rotation, scores));
  return {as_points(scores, fit, steps), left / fit.scaling().unit};
}

// Centres the sampled rows at their medians and, if `scales`, divides by their median absolute
// deviations. Where that is zero, the classical scale stays.
Scaling robust_scaling(const Table& sample, const Scaling& classical, bool scales) {
  const Index n = sample.rows();
  const arma::vec equal(n, arma::fill::ones);
  Scaling result = classical;
  parallel_for(sample.cols(), [&](Index j) {
    arma::vec scratch(n);
    const arma::vec values(sample.read(j, {0, n}, scratch.memptr()), n);
    const double median = weighted_quantile(values, equal, 0.5);
    result.center[j] = {median};
    if (!scales || classical.factor[j] == 0.0) return;
    const double deviation = weighted_quantile(arma::abs(values - median), equal, 0.5);
    if (deviation > 0.0) result.scale[j] = deviation / normal_quantile(0.75);
    result.factor[j] = 1.0 / (result.scale[j] * result.unit);
  });
  return result;
}

// A row that makes up more than half of the sample is the median of every variable.
void check_not_identical(const Table& sample, const Scaling& medians) {
  const arma::vec squares(Data(sample, medians).row_squares(Side::kTall));
  if (2 * arma::accu(squares == 0.0) > sample.rows()) throw Failure("identical_rows");
}

}  // namespace

Prepared Robust::prepare(const Table& table, const ScalingRequest& request) const {
  constexpr double kPrecision = 1e-6;
  // Each cluster of outliers can take a classical component for itself.
  constexpr Index kSpareComponents = 3;
  const Index n = table.rows();
  const Index k = std::min(options_.count, table.cols());
  if (n < 2 * k + 3) throw Failure("robust_rows");
  const Destination with_scores{Destination::allocate, Destination::allocate};
  Spec spec{request, inner_, std::make_shared<const FasterSolver>(kPrecision, 0.0)};
  if (request.constant == Constant::kDrop) spec.scaling.constant = Constant::kFail;
  spec.keep.most = std::clamp(n / 4, k, k + kSpareComponents);
  const Estimate classical = estimate(table, spec, with_scores);

  const arma::vec weights = table.is_weighted() ? arma::vec(table.weights()) : arma::ones(n);
  const arma::uvec sample = representative_rows(*classical.scored, weights);
  const Table& completed = classical.scored->table();
  const bool scales = request.scale == Scale::kStandard && request.given_scale.empty();
  const Table sampled = completed.select_rows({sample.begin(), sample.end()});
  const Scaling medians = robust_scaling(sampled, classical.scaling(), scales);
  check_not_identical(sampled, medians);
  const auto centred = data_like(completed, medians);

  const auto rows_of = [&](const arma::vec& kept) {
    const arma::uvec rows = arma::find(kept);
    return rows.n_elem == n ? table : table.select_rows({rows.begin(), rows.end()});
  };
  spec.scaling.constant = Constant::kZero;
  spec.keep.most = k;
  const arma::vec steps = grid_steps(sampled);
  const Candidates candidates{
      *centred, weights, sample, as_points(classical.components.scores, classical, steps),
      [&](const arma::vec& kept) { return place(table, estimate(rows_of(kept), spec), steps); }};
  const double majority = static_cast<double>(n + k + 1) / static_cast<double>(2 * n);
  const arma::vec kept = regular_rows(candidates, std::max(options_.alpha, majority), majority);
  try {
    Prepared result = inner_->prepare(rows_of(kept), request);
    result.notes["kept"] = arma::conv_to<std::vector<double>>::from(arma::sign(kept));
    return result;
  } catch (const ColumnsFailure& constant) {
    if (request.constant == Constant::kDrop) throw;
    throw ColumnsFailure("constant_but_outliers", constant.columns);
  }
}

}  // namespace loadstone
