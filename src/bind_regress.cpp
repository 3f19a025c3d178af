#include "analysis/cross_validation.h"
#include "analysis/regression.h"
#include "bridge_estimate.h"

using namespace loadstone;
using namespace loadstone::bridge;

// `folds` is a list of increasing row numbers. Returns a list for each response.
// [[Rcpp::export(rng = false)]]
SEXP core_cross_validate(SEXP x, SEXP y, SEXP folds, SEXP spec, bool by_merging) {
  return run([&] {
    std::vector<std::vector<Index>> rows;
    for (R_xlen_t i = 0; i < Rf_xlength(folds); ++i)
      rows.push_back(as_positions(VECTOR_ELT(folds, i)));
    Fields responses;
    for (const Validation& found :
         cross_validate(as_table(x), as_table(y), rows, as_spec(spec), by_merging)) {
      responses.emplace_back("", named_list({{"rmsep", to_r_vector(found.rmsep)},
                                             {"se", to_r_vector(found.se)},
                                             {"paired_se", to_r_vector(found.paired_se)},
                                             {"choice", to_r(static_cast<double>(found.choice))}}));
    }
    return named_list(responses);
  });
}

// Of the last column of a summary on its first k.
// [[Rcpp::export(rng = false)]]
SEXP core_least_squares(SEXP summary, int k) {
  return run([&] {
    const Summary joint = as_summary(summary);
    const LeastSquares fit = least_squares(joint, static_cast<Index>(k), joint.means.size() - 1);
    return named_list({{"root", to_r(fit.root)},
                       {"effects", to_r_vector(fit.effects)},
                       {"slopes", to_r_vector(fit.slopes)},
                       {"inflation", to_r_vector(fit.inflation)},
                       {"intercept", to_r(fit.intercept)},
                       {"residual_norm", to_r(fit.residual_norm)}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_summarize_scores(SEXP summary, SEXP scaling, SEXP weights) {
  return run([&] {
    return describe_summary(
        summarize_scores(as_summary(summary), as_scaling(scaling), as_operand(weights)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_inflation_factors(SEXP sdev, SEXP rotation, SEXP column_sd, int rank) {
  return run([&] {
    return to_r_vector(inflation_factors(as_matrix(sdev), as_matrix(rotation), as_matrix(column_sd),
                                         static_cast<Index>(rank)));
  });
}
