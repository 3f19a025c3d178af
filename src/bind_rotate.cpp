#include "bridge_rotation.h"
#include "runtime/failure.h"

using namespace loadstone;
using namespace loadstone::bridge;

namespace {

// The unit vectors of a fit's components, and their standard deviations.
struct Axes {
  explicit Axes(SEXP fit) : directions(to_matrix(as_operand(field(fit, "rotation")))) {
    const std::vector<double> all = as_doubles(field(fit, "sdev"));
    if (all.size() < directions.n_cols) throw Failure("altered");
    sdev = arma::rowvec(all.data(), directions.n_cols);
  }

  arma::mat loadings() const { return directions.each_row() % sdev; }

  arma::mat directions;
  arma::rowvec sdev;
};

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_find_rotation(SEXP fit, SEXP spec) {
  return run([&] { return to_r(find_rotation(Axes(fit).loadings(), as_rotation_spec(spec))); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_target_rotation(SEXP fit, SEXP target, SEXP spec) {
  return run([&] {
    return to_r(target_rotation(Axes(fit).loadings(), as_matrix(target), as_rotation_spec(spec)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_is_oblique_image(SEXP fit, SEXP target) {
  return run([&] {
    return Rf_ScalarLogical(
        static_cast<int>(is_oblique_image(Axes(fit).loadings(), as_matrix(target))));
  });
}

// Z A' = (Z T^-T) (A T)', where Z is the scores at unit variance, and T^-T = T Phi.
// [[Rcpp::export(rng = false)]]
SEXP core_rotation_parts(SEXP fit, SEXP rotmat) {
  return run([&] {
    const Axes axes(fit);
    const arma::mat unrotated = axes.loadings();
    const arma::mat t = to_matrix(as_operand(rotmat));
    if (t.n_rows != unrotated.n_cols) throw Failure("altered");
    const arma::mat phi = component_correlations(t);
    const arma::mat pattern = product(unrotated, t);
    const arma::vec communality = arma::sum(arma::square(unrotated), 1);
    arma::mat from_scores = product(t, phi);
    from_scores.each_col() /= axes.sdev.t();
    return named_list({{"loadings", to_r(pattern)},
                       {"structure", to_r(product(pattern, phi))},
                       {"phi", to_r(phi)},
                       {"communality", to_r_vector(communality)},
                       {"variance", to_r_vector(pattern_variances(pattern, phi))},
                       {"from_scores", to_r(from_scores)},
                       {"weights", to_r(product(axes.directions, from_scores))}});
  });
}

// The leading columns of `scores`, times `weights`.
// [[Rcpp::export(rng = false)]]
SEXP core_rotate_scores(SEXP scores, SEXP weights) {
  return run([&] {
    const Operand all = as_operand(scores);
    const Operand right = as_operand(weights);
    if (all.cols() < right.rows()) throw Failure("altered");
    const Output rotated(all.rows(), right.cols());
    multiply(all.column_block({0, right.rows()}), right, rotated.view);
    return rotated.object;
  });
}
