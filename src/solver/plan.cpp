#include "solver/plan.h"

#include "linalg/lapack.h"
#include "solver/costs.h"
#include "solver/lanczos.h"

namespace loadstone {

double full_cost(const Data& data) {
  return data.costs(data.short_side()).gram + eigen_cost(std::min(data.rows(), data.cols()));
}

std::vector<Attempt> plan_leading(const Data& data, Index k, const std::string& method) {
  constexpr Index kMaxSteps = 20000;
  const Index order = std::min(data.rows(), data.cols());
  const Costs costs = data.costs(data.short_side());
  const double square = static_cast<double>(order) * static_cast<double>(order);
  const double steps = 12.0 + 0.5 * static_cast<double>(k);
  const double upkeep =
      orthogonalization_cost(order, basis_size(k)) + eigen_cost(basis_size(k)) / 8.0;
  const double step_cost = costs.normal_product + upkeep;

  const Attempt krylov{LeadingRoute::kKrylov, kMaxSteps, steps * step_cost};
  const Attempt full{LeadingRoute::kFull, 0, full_cost(data)};
  const double gram_step_cost = 0.25 * square + upkeep;
  const Attempt on_gram{LeadingRoute::kGramKrylov,
                        static_cast<Index>(eigen_cost(order) / gram_step_cost),
                        costs.gram + 2.0 * steps * gram_step_cost};
  const Attempt& gram = on_gram.cost < full.cost ? on_gram : full;
  // A'A may take 64 MB, a quarter of the data's memory, or that of the basis.
  const bool gram_fits =
      order <= kMaxLapackOrder &&
      (square <= std::max(0x1p23, 0.25 * costs.entries) || order <= 2 * basis_size(k));

  if (method == "eigen") return {full};
  if (method == "krylov" || !gram_fits) return {krylov};
  if (gram.cost <= krylov.cost) return {gram, full};
  // A flat spectrum can need any number of steps, so stop at the price of A'A.
  return {{LeadingRoute::kKrylov, static_cast<Index>(1.5 * gram.cost / step_cost), krylov.cost},
          gram,
          full};
}

}  // namespace loadstone
