#include "solver/leading.h"

#include "linalg/orthonormalize.h"
#include "linalg/symmetric_eigen.h"
#include "runtime/failure.h"
#include "solver/costs.h"
#include "solver/eigen_route.h"
#include "solver/krylov.h"
#include "solver/plan.h"
#include "solver/signs.h"
#include "solver/spectrum.h"

namespace loadstone {
namespace {

std::optional<arma::mat> iterate_on_data(const Data& data, Index k, Index width,
                                         const KrylovOptions& options) {
  const Side side = data.short_side();
  const Costs costs = data.costs(side);
  const double cost = width == kPairWidth ? costs.pair_product : costs.block_product;
  return leading_eigenvectors(
      {data.oriented(side).cols(), width, cost, data.normal_product(side, width), costs.basis_room},
      k, options);
}

std::optional<arma::mat> iterate_on_gram(const Data& data, Index k, Index width,
                                         const KrylovOptions& options) {
  const Index order = data.oriented(data.short_side()).cols();
  arma::mat g = uninitialized(order, order);
  data.gram(data.short_side(), g);
  // G is symmetric, and a pair runs faster down its columns.
  const Operand matrix = width == kPairWidth ? transposed(g) : Operand(g);
  const auto apply = [&](const View& in, const View& out) { multiply(matrix, in, out); };
  return leading_eigenvectors({order, width, gram_product_cost(order, width), apply}, k, options);
}

// Writes orthonormal loadings and returns true, if the route succeeds.
bool find_rotation(const Data& data, const Attempt& attempt, double precision,
                   const View& rotation) {
  if (attempt.route == LeadingRoute::kFull) {
    write_components(data, decompose(data, Route::kEigen, rotation.cols, rotation.cols), rotation);
    return true;
  }
  const bool on_data = attempt.route == LeadingRoute::kKrylov;
  const KrylovOptions options{precision, data.scaling().sum_of_squares(), attempt.max_steps,
                              on_data};
  const auto vectors =
      (on_data ? iterate_on_data : iterate_on_gram)(data, rotation.cols, attempt.width, options);
  if (!vectors) return false;
  if (data.short_side() == Side::kTall) {
    copy(*vectors, rotation);
  } else {
    data.multiply(Side::kWide, *vectors, rotation);
    orthonormalize(rotation, 0);
  }
  return true;
}

// The singular values of the scores. Unless those are orthogonal and in order
// already, their SVD turns them and the loadings so that they are.
arma::vec diagonalize(const View& rotation, const View& scores) {
  constexpr double kUncorrelated = 1e-11;
  const arma::mat g = gram(scores);
  arma::vec values = column_lengths(g);
  bool diagonal = std::is_sorted(values.begin(), values.end(), std::greater<>());
  for (Index j = 0; j < g.n_cols; ++j) {
    for (Index i = 0; i < j; ++i)
      diagonal = diagonal && std::abs(g.at(i, j)) <= kUncorrelated * values[i] * values[j];
  }
  if (diagonal) return values;
  // LAPACK's SVD leaves some 50 rounding errors of the first vector in the last, which is more
  // than the residuals allow.
  const Spectrum spectrum = decompose_by_eigen(scores, g);
  multiply_in_place(rotation, spectrum.vectors);
  multiply_in_place(scores, spectrum.vectors);
  return spectrum.values;
}

arma::vec relative_residuals(const Data& data, const View& rotation, const View& scores,
                             const arma::vec& values, double precision) {
  constexpr double kRoundingErrors = 32.0;
  const double rounding =
      kRoundingErrors * kEpsilon * std::sqrt(data.scaling().sum_of_squares()) * values[0];
  arma::vec residuals(rotation.cols, arma::fill::zeros);
  if (!(rounding > 0.0)) return residuals;
  data.visit_wide_product(scores, [&](Range variables, const View& images) {
    for (Index j = 0; j < rotation.cols; ++j) {
      const double square = values[j] * values[j];
      kernels().subtract_product(&rotation(variables.first, j), 0, variables.size, 1, &square,
                                 images.column(j));
      const double part = length(images.column(j), variables.size);
      residuals[j] = std::hypot(residuals[j], part / std::max(square, rounding / precision));
    }
  });
  return residuals;
}

}  // namespace

Leading find_leading(const Data& data, double precision, const std::string& method,
                     const View& rotation, const View& scores) {
  for (const Attempt& attempt : plan_leading(data, rotation.cols, method)) {
    // The iteration stops on estimates. If the true residuals disagree, it aims lower.
    for (const double aim : {precision, 1e-3 * precision}) {
      if (!find_rotation(data, attempt, aim, rotation)) break;
      data.multiply(Side::kTall, rotation, scores);
      arma::vec values = diagonalize(rotation, scores);
      arma::vec residuals = relative_residuals(data, rotation, scores, values, precision);
      const auto precise = [&](double residual) { return residual <= precision; };
      if (!std::all_of(residuals.begin(), residuals.end(), precise)) continue;
      fix_signs(rotation, scores);
      scale_matrix(scores, data.scaling().unit);
      return {std::move(values), std::move(residuals),
              attempt.route == LeadingRoute::kKrylov ? "krylov" : "eigen"};
    }
  }
  throw Failure("precision");
}

}  // namespace loadstone
