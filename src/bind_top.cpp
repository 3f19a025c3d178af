#include "analysis/distance.h"
#include "bridge.h"
#include "solver/leading.h"
#include "solver/plan.h"

using namespace loadstone;
using namespace loadstone::bridge;

// [[Rcpp::export(rng = false)]]
SEXP core_top(SEXP table, SEXP request, int k, double precision, const std::string& method) {
  return run([&] {
    const auto input = as_table(table);
    const Scaling scaling = plan_scaling(column_moments(*input), as_request(request));
    const auto data = make_data(*input, scaling);
    const Output rotation(data->cols(), static_cast<Index>(k));
    const Output scores(data->rows(), static_cast<Index>(k));
    const Leading leading = find_leading(*data, precision, method, rotation.view, scores.view);
    return named_list({{"fit", describe_fit(scaling, leading.values)},
                       {"rotation", rotation.object},
                       {"x", scores.object},
                       {"distance", to_r_vector(distances(*data, rotation.view, scores.view))},
                       {"residuals", to_r_vector(leading.residuals)},
                       {"method", to_r(leading.method)}});
  });
}

// Rough seconds for the leading k components and for all of them.
// [[Rcpp::export(rng = false)]]
SEXP core_expected_seconds(SEXP table, int k) {
  return run([&] {
    const auto input = as_table(table);
    const Scaling scaling = identity_scaling(input->cols());
    const auto data = make_data(*input, scaling);
    const double leading = plan_leading(*data, static_cast<Index>(k), "auto").front().cost;
    return named_list({{"leading", to_r(1e-9 * leading)}, {"all", to_r(1e-9 * full_cost(*data))}});
  });
}
