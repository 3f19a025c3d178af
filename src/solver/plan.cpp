#include "solver/plan.h"

#include "linalg/lapack.h"
#include "solver/costs.h"
#include "solver/lanczos.h"

namespace loadstone {
namespace {

// A block of eight takes a third of the steps of a pair. A pair takes fewer
// products in all and a smaller basis, so it wins where products are cheap.
struct Iteration {
  Index width;
  double steps;
  double step_cost;

  double cost() const { return steps * step_cost; }
  Index steps_within(double budget) const { return static_cast<Index>(budget / step_cost); }
};

Iteration cheaper_iteration(Index order, Index k, double block_product, double pair_product) {
  const auto iteration = [&](Index width, double steps, double product) {
    const Index basis = basis_size(k, width);
    return Iteration{
        width, steps,
        product + orthogonalization_cost(order, basis, width) + eigen_cost(basis) / 8.0};
  };
  const auto count = static_cast<double>(k);
  const Iteration block = iteration(kBlockWidth, 12.0 + 0.5 * count, block_product);
  const Iteration pair = iteration(kPairWidth, 26.0 + 2.0 * count, pair_product);
  return pair.cost() < block.cost() ? pair : block;
}

}  // namespace

double full_cost(const Data& data) {
  return data.costs(data.short_side()).gram + eigen_cost(std::min(data.rows(), data.cols()));
}

std::vector<Attempt> plan_leading(const Data& data, Index k, const std::string& method) {
  constexpr Index kMaxVectors = 160000;
  const Index order = std::min(data.rows(), data.cols());
  const Costs costs = data.costs(data.short_side());
  const double square = static_cast<double>(order) * static_cast<double>(order);
  const Iteration on_data = cheaper_iteration(order, k, costs.block_product, costs.pair_product);
  const Iteration on_gram = cheaper_iteration(order, k, gram_product_cost(order, kBlockWidth),
                                              gram_product_cost(order, kPairWidth));

  Attempt krylov{LeadingRoute::kKrylov, on_data.width, kMaxVectors / on_data.width, on_data.cost()};
  const Attempt full{LeadingRoute::kFull, 0, 0, full_cost(data)};
  const Attempt gram_krylov{LeadingRoute::kGramKrylov, on_gram.width,
                            on_gram.steps_within(eigen_cost(order)),
                            costs.gram + 1.5 * on_gram.cost()};
  const Attempt& gram = gram_krylov.cost < full.cost ? gram_krylov : full;
  // A'A may take 64 MB, a quarter of the data's memory, or that of the basis.
  const bool gram_fits =
      order <= kMaxLapackOrder &&
      (square <= std::max(0x1p23, 0.25 * costs.entries) || order <= 2 * basis_size(k, kBlockWidth));

  if (method == "eigen") return {full};
  if (method == "krylov" || !gram_fits) return {krylov};
  if (gram.cost <= krylov.cost) return {gram, full};
  // A flat spectrum can need any number of steps, so stop at the price of A'A.
  krylov.max_steps = on_data.steps_within(1.5 * gram.cost);
  return {krylov, gram, full};
}

}  // namespace loadstone
