#include "analysis/rotation.h"

#include "analysis/assignment.h"
#include "analysis/congruence.h"
#include "linalg/cholesky.h"
#include "linalg/svd.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"
#include "solver/signs.h"

namespace loadstone {
namespace {

// G^-1 B
arma::mat solve_positive(arma::mat g, arma::mat b) {
  if (!cholesky(g)) throw Failure("factorization");
  for (Index j = 0; j < b.n_cols; ++j) solve_cholesky(g, b.colptr(j));
  return b;
}

// The correlations of the rotated components, (T'T)^-1.
arma::mat correlations(const arma::mat& t) {
  return solve_positive(gram(t), arma::eye(t.n_cols, t.n_cols));
}

arma::mat at_unit_scale(const arma::mat& loadings) {
  return loadings / binary_unit(arma::abs(loadings).max());
}

// Maximises sum(l^4) - (gamma / p) sum_j (sum_i l_ij^2)^2, one pair of columns at
// a time. In a plane that is a sinusoid in four times the angle (Kaiser, 1958),
// so each turn goes to its maximum even from a point with no gradient.
arma::mat orthomax(arma::mat loadings, double gamma) {
  constexpr double kTolerance = 1e-12;
  constexpr Index kMaxSweeps = 20000;
  const Kernels& simd = kernels();
  const Index p = loadings.n_rows;
  const Index k = loadings.n_cols;
  const double weight = gamma / static_cast<double>(p);
  arma::mat t(k, k, arma::fill::eye);
  for (Index sweep = 0; sweep < kMaxSweeps; ++sweep) {
    bool settled = true;
    for (Index b = 1; b < k; ++b) {
      checkpoint();
      for (Index a = 0; a < b; ++a) {
        PlaneSums s;
        simd.plane_sums(loadings.colptr(a), loadings.colptr(b), p, &s);
        const double sine = 2.0 * (s.uv - weight * s.u * s.v);
        const double cosine = s.uu - s.vv - weight * (s.u * s.u - s.v * s.v);
        const double negligible = kTolerance * (s.uu + s.vv);
        if (std::abs(sine) <= negligible && cosine >= -negligible) continue;
        settled = false;
        const double angle = 0.25 * std::atan2(sine, cosine);
        simd.rotate(loadings.colptr(a), loadings.colptr(b), p, std::cos(angle), std::sin(angle));
        simd.rotate(t.colptr(a), t.colptr(b), k, std::cos(angle), std::sin(angle));
      }
    }
    if (settled) return t;
  }
  throw Failure("rotation");
}

// Hendrickson and White (1964): fit the signed fourth powers of the varimax
// loadings by least squares, and give the components unit variance again.
arma::mat promax(const arma::mat& loadings, const arma::mat& varimax) {
  const arma::mat simple = product(loadings, varimax);
  const arma::mat target = simple % arma::pow(arma::abs(simple), 3);
  arma::mat u = solve_positive(gram(simple), product(transposed(simple), target));
  for (Index j = 0; j < u.n_cols; ++j) View(u).scale_column(j, 1.0 / length(u.colptr(j), u.n_rows));
  const arma::mat phi = correlations(u);
  for (Index j = 0; j < u.n_cols; ++j) View(u).scale_column(j, std::sqrt(phi.at(j, j)));
  return product(varimax, u);
}

}  // namespace

arma::mat simple_structure(const arma::mat& loadings, const std::string& method, bool normalize) {
  const arma::mat scaled = at_unit_scale(loadings);
  arma::mat weighted = scaled;
  if (normalize) {
    // A row at rounding level has no direction to speak of.
    arma::vec lengths = arma::sqrt(arma::sum(arma::square(scaled), 1));
    for (double& value : lengths) value = value > 1e-14 ? value : 1.0;
    weighted.each_col() /= lengths;
  }
  const arma::mat t = orthomax(std::move(weighted), method == "quartimax" ? 0.0 : 1.0);
  return method == "promax" ? promax(scaled, t) : t;
}

arma::mat procrustes(const arma::mat& loadings, const arma::mat& target) {
  const Svd svd = thin_svd(product(transposed(at_unit_scale(loadings)), at_unit_scale(target)));
  return product(svd.left, transposed(svd.right));
}

arma::vec rotated_variances(const arma::mat& loadings, const arma::mat& t) {
  return arma::sum(correlations(t) % gram(product(loadings, t)), 1);
}

arma::mat arrange_rotation(const arma::mat& loadings, const arma::mat& t) {
  const arma::uvec order = arma::stable_sort_index(rotated_variances(loadings, t), "descend");
  arma::mat arranged = t.cols(order);
  arma::mat rotated = product(loadings, arranged);
  fix_signs(rotated, arranged);
  return arranged;
}

arma::mat align_columns(const arma::mat& loadings, const arma::mat& target) {
  const arma::mat pairs = congruence(target, loadings);
  const std::vector<Index> partners = best_matching(pairs);
  arma::mat aligned(arma::size(target));
  for (Index j = 0; j < aligned.n_cols; ++j) {
    aligned.col(j) = loadings.col(partners[j]) * std::copysign(1.0, pairs.at(j, partners[j]));
  }
  return aligned;
}

}  // namespace loadstone
