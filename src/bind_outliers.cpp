#include "analysis/limits.h"
#include "bridge.h"

using namespace loadstone;
using namespace loadstone::bridge;

namespace {

// From the list that fitted_sample() makes.
FittedSample as_sample(SEXP sample) {
  FittedSample result{as_matrix(field(sample, "sdev")),
                      number(sample, "has_all_values") != 0.0,
                      number(sample, "rest"),
                      number(sample, "n"),
                      number(sample, "n_effective"),
                      number(sample, "centred") != 0.0,
                      number(sample, "standardized") != 0.0,
                      as_doubles(field(sample, "binomial_means")),
                      as_operand(field(sample, "rotation")),
                      as_operand(field(sample, "scores")),
                      as_doubles(field(sample, "distances")),
                      as_doubles(field(sample, "weights")),
                      as_doubles(field(sample, "gap_shares"))};
  for (const auto* const by_row : {&result.distances, &result.weights, &result.gap_shares}) {
    if (!by_row->empty() && by_row->size() != result.scores.rows()) throw Failure("altered");
  }
  return result;
}

Rcpp::RObject describe(const Limit& limit, double unit) {
  return named_list({{"complete", to_r(limit.complete * unit)},
                     {"exponent", to_r(limit.gaps.exponent)},
                     {"mean", to_r(limit.gaps.mean * unit)},
                     {"degrees", to_r(limit.gaps.degrees)}});
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_outlier_limits(SEXP sample, int k, double level, bool is_new, bool normal) {
  return run([&] {
    const FittedSample fitted = as_sample(sample);
    const Limits limits = outlier_limits(fitted, {static_cast<Index>(k), level, is_new, normal});
    return named_list({{"t2", describe(limits.t2, 1.0)},
                       {"q", describe(limits.q, fitted.sdev[0] * fitted.sdev[0])}});
  });
}

// One of those limits, for rows with these shares of gaps.
// [[Rcpp::export(rng = false)]]
SEXP core_row_limits(SEXP limit, SEXP gap_shares) {
  return run([&] {
    const GapEffect effect{number(limit, "exponent"), number(limit, "mean"),
                           number(limit, "degrees")};
    const double complete = number(limit, "complete");
    std::vector<double> limits = as_doubles(gap_shares);
    for (double& share : limits) share = effect.from_complete(complete, share);
    return to_r_vector(limits);
  });
}
