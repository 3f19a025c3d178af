#include "estimate/solvers.h"

#include "linalg/lapack.h"
#include "runtime/capacity.h"
#include "solver/leading.h"
#include "solver/plan.h"

namespace loadstone {
namespace {

Index order_of(const Data& data) { return std::min(data.rows(), data.cols()); }

Components keep_from(const Data& data, const Spectrum& spectrum, const Keep& keep,
                     const Destination& to) {
  const Index enough = count_to_share(spectrum.values, data.scaling().sum_of_squares(), keep.share);
  const Index k = count_kept(spectrum.values, std::min(keep.most, enough), keep.tol);
  Components result{spectrum.values, to.rotation(data.cols(), k),
                    to.scores ? to.scores(data.rows(), k) : Held(), true,
                    route_name(spectrum.route)};
  write_components(data, spectrum, result.rotation, result.scores);
  return result;
}

}  // namespace

Held::Held(Index height, Index width)
    : memory_(std::make_shared<arma::mat>(uninitialized(height, width))) {
  View::operator=(*memory_);
}

Components FullSolver::solve(const Data& data, const Keep& keep, const Destination& to) const {
  // The cross-product, its eigenvectors and their workspace.
  require_memory(3.0 * std::pow(static_cast<double>(order_of(data)), 2));
  return keep_from(data, decompose(data, route_, kAllComponents, keep.most), keep, to);
}

Components LeadingSolver::solve(const Data& data, const Keep& keep, const Destination& to) const {
  const Index k = std::min(keep.most, order_of(data));
  const Held rotation = to.rotation(data.cols(), k);
  const Held scores = to.scores ? to.scores(data.rows(), k) : Held(data.rows(), k);
  const Leading leading = find_leading(data, precision_, method_, rotation, scores);
  return {leading.values,
          rotation,
          to.scores ? scores : Held(),
          false,
          leading.method,
          {{"residuals", {leading.residuals.begin(), leading.residuals.end()}}}};
}

Components FasterSolver::solve(const Data& data, const Keep& keep, const Destination& to) const {
  if (leading_is_faster(data, keep.most, patience_))
    return LeadingSolver(precision_).solve(data, keep, to);
  return keep_from(data, decompose(data, Route::kAuto, keep.most, keep.most), keep, to);
}

bool leading_is_faster(const Data& data, Index k, double patience) {
  if (order_of(data) > kMaxLapackOrder) return true;
  if (k >= order_of(data)) return false;
  // The plan leaves out the product that checks the residuals.
  const double check =
      data.costs(data.short_side()).block_product * static_cast<double>(ceil_div(k, kBlockWidth));
  return full_cost(data) >
         2.0 * plan_leading(data, k, "auto").front().cost + check + 1e9 * patience;
}

Index count_to_share(const arma::vec& values, double total, double share) {
  if (share > 1.0) return values.n_elem;
  Index count = 0;
  double held = 0.0;
  do {
    held += values[count] * values[count];
  } while (++count < values.n_elem && held < (share - 1e-12) * total);
  return count;
}

}  // namespace loadstone
