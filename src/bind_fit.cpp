#include <numeric>

#include "bridge.h"
#include "linalg/lapack.h"
#include "solver/covariance.h"
#include "solver/spectrum.h"

using namespace loadstone;
using namespace loadstone::bridge;

namespace {

Route as_route(const std::string& method) {
  if (method == "auto") return Route::kAuto;
  return method == "svd" ? Route::kSvd : Route::kEigen;
}

// cov.wt()'s divisor, for weights that sum to one.
double weighted_divisor(const std::vector<double>& weights) {
  return static_cast<double>(
      1.0L - std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0L));
}

Index count_kept(const arma::vec& values, Index rank, double tol) {
  Index kept = 0;
  while (kept < rank && (tol < 0.0 || values[kept] > tol * values[0])) ++kept;
  return kept;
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
    return named_list({{"fit", describe_fit(scaling, spectrum.values)},
                       {"rotation", rotation.object},
                       {"x", scores.object},
                       {"method", to_r(spectrum.route == Route::kSvd ? "svd" : "eigen")}});
  });
}

// ((x - center) / scale) %*% weights
// [[Rcpp::export(rng = false)]]
SEXP core_project(SEXP table, SEXP center, SEXP center_low, SEXP scale, SEXP weights) {
  return run([&] {
    const auto input = as_table(table);
    const Scaling scaling = fixed_scaling(as_extended(center, center_low), as_doubles(scale));
    const Operand w = as_operand(weights);
    const Output scores(input->rows(), w.cols());
    make_data(*input, scaling)->multiply(Side::kTall, w, scores.view);
    return scores.object;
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
