#include "analysis/rotation.h"

#include <map>

#include "analysis/assignment.h"
#include "analysis/congruence.h"
#include "analysis/rotation_descent.h"
#include "linalg/cholesky.h"
#include "linalg/orthonormalize.h"
#include "linalg/svd.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"
#include "runtime/random.h"
#include "solver/signs.h"

namespace loadstone {
namespace {

// G^-1 B
arma::mat solve_positive(arma::mat g, arma::mat b) {
  if (!cholesky(g)) throw Failure("factorization");
  for (Index j = 0; j < b.n_cols; ++j) solve_cholesky(g, b.colptr(j));
  return b;
}

arma::mat least_squares(const arma::mat& a, const arma::mat& b) {
  return solve_positive(gram(a), product(transposed(a), b));
}

double unit_of(const arma::mat& loadings) { return binary_unit(arma::abs(loadings).max()); }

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

// T with its columns scaled so that the components have unit variance.
arma::mat with_unit_variances(arma::mat t) {
  for (Index j = 0; j < t.n_cols; ++j) View(t).scale_column(j, 1.0 / length(t.colptr(j), t.n_rows));
  const arma::mat phi = component_correlations(t);
  for (Index j = 0; j < t.n_cols; ++j) View(t).scale_column(j, std::sqrt(phi.at(j, j)));
  return t;
}

// Hendrickson and White (1964): fit the signed fourth powers of the varimax
// loadings by least squares.
arma::mat promax(const arma::mat& loadings, const arma::mat& varimax) {
  const arma::mat simple = product(loadings, varimax);
  const arma::mat target = simple % arma::pow(arma::abs(simple), 3);
  return product(varimax, with_unit_variances(least_squares(simple, target)));
}

arma::mat procrustes(const arma::mat& loadings, const arma::mat& target) {
  const arma::mat from = loadings / unit_of(loadings);
  const arma::mat to = target / unit_of(target);
  const Svd svd = thin_svd(product(transposed(from), to));
  return product(svd.left, transposed(svd.right));
}

// A method that gradient projection solves.
struct Projected {
  bool oblique;
  Complexity (*criterion)(const arma::mat&, const RotationSpec&);
};

template <Complexity (*kCriterion)(const arma::mat&)>
Complexity plain(const arma::mat& loadings, const RotationSpec& /*spec*/) {
  return kCriterion(loadings);
}

template <Complexity (*kCriterion)(const arma::mat&, double), double RotationSpec::*kParameter>
Complexity tuned(const arma::mat& loadings, const RotationSpec& spec) {
  return kCriterion(loadings, spec.*kParameter);
}

Complexity equamax(const arma::mat& loadings) {
  const auto p = static_cast<double>(loadings.n_rows);
  return crawford_ferguson(loadings, 0.5 * static_cast<double>(loadings.n_cols) / p);
}

Complexity parsimax(const arma::mat& loadings) {
  const auto k = static_cast<double>(loadings.n_cols);
  return crawford_ferguson(loadings, (k - 1.0) / (static_cast<double>(loadings.n_rows) + k - 2.0));
}

Complexity counted_simplimax(const arma::mat& loadings, const RotationSpec& spec) {
  return simplimax(loadings, spec.zeros.value_or(loadings.n_rows));
}

// Null for the methods that are solved otherwise.
const Projected* projected_method(const std::string& name) {
  constexpr bool kOblique = true;
  constexpr bool kOrthogonal = false;
  static const std::map<std::string, Projected> methods = {
      {"oblimin", {kOblique, tuned<oblimin, &RotationSpec::gamma>}},
      {"quartimin", {kOblique, tuned<oblimin, &RotationSpec::gamma>}},
      {"oblimax", {kOblique, plain<oblimax>}},
      {"simplimax", {kOblique, counted_simplimax}},
      {"entropy", {kOrthogonal, plain<minimum_entropy>}},
      {"mccammon", {kOrthogonal, plain<mccammon>}},
      {"tandemI", {kOrthogonal, plain<tandem_one>}},
      {"tandemII", {kOrthogonal, plain<tandem_two>}},
      {"equamax", {kOrthogonal, plain<equamax>}},
      {"parsimax", {kOrthogonal, plain<parsimax>}},
      {"bentlerT", {kOrthogonal, plain<bentler>}},
      {"bentlerQ", {kOblique, plain<bentler>}},
      {"geominT", {kOrthogonal, tuned<geomin, &RotationSpec::delta>}},
      {"geominQ", {kOblique, tuned<geomin, &RotationSpec::delta>}},
      {"cfT", {kOrthogonal, tuned<crawford_ferguson, &RotationSpec::kappa>}},
      {"cfQ", {kOblique, tuned<crawford_ferguson, &RotationSpec::kappa>}},
      {"infomaxT", {kOrthogonal, plain<infomax>}},
      {"infomaxQ", {kOblique, plain<infomax>}},
      {"bifactorT", {kOrthogonal, plain<bifactor>}},
      {"bifactorQ", {kOblique, plain<bifactor>}}};
  const auto found = methods.find(name);
  return found == methods.end() ? nullptr : &found->second;
}

Descent descent_of(const RotationSpec& spec) {
  Descent descent;
  descent.geometry = is_oblique(spec) ? Geometry::kPattern : Geometry::kOrthogonal;
  descent.tolerance = spec.tolerance.value_or(descent.tolerance);
  descent.max_iterations = spec.max_iterations.value_or(descent.max_iterations);
  return descent;
}

// The unrotated axes may be a stationary point, and varimax's may lie in a poor basin.
std::vector<arma::mat> starts_for(const arma::mat& weighted, const RotationSpec& spec) {
  const Index k = weighted.n_cols;
  std::vector<arma::mat> starts{spec.start};
  if (spec.start.is_empty()) starts = {orthomax(weighted, 1.0), arma::eye(k, k)};
  PrivateRandom random(k);
  for (Index i = 0; i < spec.random_starts; ++i) {
    arma::mat& axes = starts.emplace_back(k, k);
    random.fill(axes.memptr(), axes.n_elem);
    orthonormalize(axes, 0);
  }
  return starts;
}

// The loadings that a criterion sees. Tolerances and geomin's delta are meant for
// correlations, so loadings in other units get a longest row of length one.
arma::mat weigh_rows(const arma::mat& loadings, bool normalize) {
  const double unit = unit_of(loadings);
  arma::mat weighted = loadings / unit;
  arma::vec lengths = arma::sqrt(arma::sum(arma::square(weighted), 1));
  if (!normalize) {
    const bool correlations =
        lengths.max() * unit <= 1.0 + 1e-8 && arma::abs(loadings).max() >= 0.1;
    return correlations ? loadings : arma::mat(weighted / lengths.max());
  }
  // A row at rounding level has no direction to speak of.
  for (double& value : lengths) value = value > 1e-14 ? value : 1.0;
  weighted.each_col() /= lengths;
  return weighted;
}

arma::mat converged(std::optional<arma::mat> t) {
  if (!t) throw Failure("rotation");
  return *std::move(t);
}

arma::mat project_gradient(const arma::mat& weighted, const Projected& method,
                           const RotationSpec& spec) {
  const auto criterion = [&](const arma::mat& at) { return method.criterion(at, spec); };
  const std::vector<arma::mat> starts = starts_for(weighted, spec);
  Descent descent = descent_of(spec);
  std::optional<arma::mat> t = minimize(weighted, criterion, starts, descent);
  if (t || spec.method != "oblimax") return converged(std::move(t));
  // The kurtosis of a pattern often rises until two components merge. Saunders
  // (1961) took that of the reference structure, which stays bounded.
  descent.geometry = Geometry::kReference;
  return with_unit_variances(converged(minimize(weighted, criterion, starts, descent)));
}

arma::mat simple_structure(const arma::mat& loadings, const RotationSpec& spec) {
  const arma::mat weighted = weigh_rows(loadings, spec.normalize);
  if (const Projected* const method = projected_method(spec.method)) {
    return project_gradient(weighted, *method, spec);
  }
  const arma::mat t = orthomax(weighted, spec.method == "quartimax" ? 0.0 : 1.0);
  return spec.method == "promax" ? promax(loadings / unit_of(loadings), t) : t;
}

arma::mat arrange(const arma::mat& loadings, const arma::mat& t) {
  const arma::vec variances =
      pattern_variances(product(loadings, t) / unit_of(loadings), component_correlations(t));
  arma::mat arranged = t.cols(arma::stable_sort_index(variances, "descend"));
  arma::mat rotated = product(loadings, arranged);
  fix_signs(rotated, arranged);
  return arranged;
}

}  // namespace

bool is_oblique(const RotationSpec& spec) {
  const Projected* const method = projected_method(spec.method);
  return method != nullptr ? method->oblique : spec.oblique || spec.method == "promax";
}

arma::mat find_rotation(const arma::mat& loadings, const RotationSpec& spec) {
  const Index k = loadings.n_cols;
  if (k == 1 || spec.method == "none" || spec.method == "procrustes") return arma::eye(k, k);
  return arrange(loadings, simple_structure(loadings, spec));
}

arma::mat target_rotation(const arma::mat& loadings, const arma::mat& target,
                          const RotationSpec& spec) {
  arma::mat orthogonal = procrustes(loadings, target);
  if (!is_oblique(spec) || loadings.n_cols == 1) return orthogonal;
  const double unit = unit_of(loadings);
  const arma::mat goal = target / unit;
  const arma::mat scaled = loadings / unit;
  std::vector<arma::mat> starts{orthogonal};
  // Least squares with no constraint is a second start, and the answer if it hits the target.
  const arma::mat fitted = least_squares(scaled, goal);
  if (arma::mat factor = gram(fitted); cholesky(factor)) {
    arma::mat t = with_unit_variances(fitted);
    if (arma::abs(product(scaled, t) - goal).max() <= 1e-9 * arma::abs(goal).max()) return t;
    starts.push_back(product(t, component_correlations(t)));
  }
  const auto criterion = [&](const arma::mat& at) { return distance_to(at, goal); };
  return converged(minimize(scaled, criterion, starts, descent_of(spec)));
}

bool is_oblique_image(const arma::mat& loadings, const arma::mat& target) {
  const double tolerance = 0.01 * arma::abs(loadings).max();
  const auto gives_target = [&](const arma::mat& t) {
    return arma::abs(product(loadings, t) - target).max() <= tolerance;
  };
  if (gives_target(procrustes(loadings, target))) return false;
  RotationSpec spec;
  spec.oblique = true;
  try {
    return gives_target(target_rotation(loadings, target, spec));
  } catch (const Failure&) {
    return false;
  }
}

arma::mat component_correlations(const arma::mat& t) {
  arma::mat identity(t.n_cols, t.n_cols, arma::fill::eye);
  const arma::mat inverse = gram(t);
  if (arma::abs(inverse - identity).max() < 1e-10) return identity;
  return arma::symmatu(solve_positive(inverse, identity));
}

// The likelihood equations make W'(R - U)W = Phi exact for W = U^-1 L (L'U^-1 L)^-1.
arma::mat factor_correlations(const arma::mat& pattern, const arma::mat& correlation,
                              const arma::vec& uniquenesses) {
  const arma::mat weighted = pattern.each_col() / uniquenesses;
  const arma::mat w = solve_positive(product(transposed(pattern), weighted), weighted.t()).t();
  const arma::mat common = correlation - arma::diagmat(uniquenesses);
  return product(transposed(w), product(common, w));
}

arma::vec pattern_variances(const arma::mat& pattern, const arma::mat& phi) {
  return arma::sum(phi % gram(pattern), 1);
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
