#include <numeric>

#include "analysis/distance.h"
#include "bridge.h"
#include "linalg/lapack.h"
#include "solver/covariance.h"
#include "solver/spectrum.h"

using namespace loadstone;
using namespace loadstone::bridge;

namespace {

// cov.wt()'s divisor, for weights that sum to one.
double weighted_divisor(const std::vector<double>& weights) {
  return static_cast<double>(
      1.0L - std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0L));
}

}  // namespace

// A negative `tol` keeps all `rank` components.
// [[Rcpp::export(rng = false)]]
SEXP core_fit(SEXP table, SEXP request, SEXP weights, const std::string& method, int rank,
              double tol, bool retx) {
  return run([&] {
    const auto input = as_table(table);
    const std::vector<double> w = as_doubles(weights);
    const Moments moments = column_moments(*input, w);
    const Scaling scaling = w.empty()
                                ? plan_scaling(moments, as_request(request))
                                : plan_scaling(moments, as_request(request), weighted_divisor(w));
    const auto data = make_data(*input, scaling, w);
    const Spectrum spectrum = decompose(*data, as_route(method));
    const Index k = count_kept(spectrum.values, static_cast<Index>(rank), tol);
    const Output rotation(data->cols(), k);
    const Output scores(retx ? data->rows() : 0, k);
    write_components(*data, spectrum, rotation.view, scores.view);
    const bool truncated = retx && k < spectrum.values.n_elem;
    return named_list(
        {{"distance",
          truncated ? to_r_vector(distances(*data, rotation.view, scores.view)) : Rcpp::RObject()},
         {"fit", describe_fit(scaling, spectrum.values)},
         {"rotation", rotation.object},
         {"x", scores.object},
         {"method", to_r(route_name(spectrum.route))}});
  });
}

// ((x - center) / scale) %*% weights
// [[Rcpp::export(rng = false)]]
SEXP core_project(SEXP table, SEXP fitted_scaling, SEXP weights) {
  return run([&] {
    const auto input = as_table(table);
    const Scaling scaling = as_scaling(fitted_scaling);
    const Operand w = as_operand(weights);
    const Output scores(input->rows(), w.cols());
    make_data(*input, scaling)->multiply(Side::kTall, w, scores.view);
    return scores.object;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_distances(SEXP table, SEXP fitted_scaling, SEXP rotation, SEXP scores) {
  return run([&] {
    const auto input = as_table(table);
    const Scaling scaling = as_scaling(fitted_scaling);
    return to_r_vector(
        distances(*make_data(*input, scaling), as_operand(rotation), as_operand(scores)));
  });
}

// a %*% t(b)
// [[Rcpp::export(rng = false)]]
SEXP core_tcrossprod(SEXP a, SEXP b) {
  return run([&] {
    const Output result(as_operand(a).rows(), as_operand(b).rows());
    multiply(as_operand(a), as_operand(b).t(), result.view);
    return result.object;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_covariance(SEXP covariance, int rank) {
  return run([&] {
    const Eigen eigen = decompose_covariance(as_matrix(covariance), static_cast<Index>(rank));
    return named_list({{"values", to_r_vector(eigen.values)}, {"vectors", to_r(eigen.vectors)}});
  });
}

// [[Rcpp::export(rng = false)]]
int core_max_order() { return static_cast<int>(kMaxLapackOrder); }
