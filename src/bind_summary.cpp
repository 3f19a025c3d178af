#include "bridge.h"
#include "data/summary.h"
#include "linalg/symmetric_eigen.h"
#include "runtime/failure.h"
#include "solver/spectrum.h"

using namespace loadstone;
using namespace loadstone::bridge;

namespace {

Summary as_summary(SEXP summary) {
  Summary result{Rf_asReal(field(summary, "n")),
                 as_extended(field(summary, "center"), field(summary, "center_low")),
                 as_matrix(field(summary, "factor"))};
  if (result.means.size() != result.factor.n_cols) throw Failure("corrupt");
  // Selecting or reordering columns in R leaves a factor that is no longer triangular.
  if (result.factor.n_rows < result.factor.n_cols) return result;
  if (result.factor.is_square() && result.factor.is_trimatu()) return result;
  return summarize(result.count, result.means, result.factor);
}

Rcpp::RObject describe_summary(const Summary& summary) {
  return named_list({{"n", to_r(summary.count)},
                     {"center", to_r(summary.means)},
                     {"factor", to_r(summary.factor)}});
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_summarize(SEXP table) {
  return run([&] { return describe_summary(summarize(*as_table(table))); });
}

// Restores a summary's invariants: a triangular factor, and means whose low
// parts lie within the rounding of the high ones.
// [[Rcpp::export(rng = false)]]
SEXP core_normalize_summary(SEXP summary) {
  return run([&] {
    Summary result = as_summary(summary);
    for (Extended& mean : result.means) mean = Extended::sum(mean.high, mean.low);
    return describe_summary(result);
  });
}

// F with crossprod(F) equal to a covariance matrix.
// [[Rcpp::export(rng = false)]]
SEXP core_covariance_factor(SEXP covariance) {
  return run([&] {
    const arma::mat g = as_matrix(covariance);
    return to_r(semidefinite_factor(g, arma::sqrt(g.diag())));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_merge(SEXP a, SEXP b) {
  return run([&] { return describe_summary(merge(as_summary(a), as_summary(b))); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_fit_summary(SEXP summary, SEXP request, const std::string& method, int rank, double tol) {
  return run([&] {
    const Summary input = as_summary(summary);
    const SummaryData rows(input, input.means.size(), as_request(request));
    const Spectrum spectrum = decompose(rows.data(), as_route(method));
    const auto order =
        static_cast<Index>(std::min(input.count, static_cast<double>(input.means.size())));
    if (order > spectrum.values.n_elem) throw Failure("corrupt");
    const Index k = count_kept(spectrum.values, static_cast<Index>(rank), tol);
    return named_list({{"fit", describe_fit(rows.scaling(), spectrum.values.head(order))},
                       {"rotation", to_r(leading_rotation(rows.data(), spectrum, k))},
                       {"method", to_r(route_name(spectrum.route))}});
  });
}
