#include "analysis/resampling.h"
#include "bridge_estimate.h"
#include "bridge_rotation.h"

using namespace loadstone;
using namespace loadstone::bridge;

namespace {

Analysis as_analysis(SEXP analysis) {
  return {as_spec(field(analysis, "spec")), as_rotation_spec(field(analysis, "rotation"))};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_bootstrap(SEXP table, SEXP analysis, SEXP reference, int times, double tail, SEXP seed) {
  return run([&] {
    const arma::mat replicates =
        bootstrap(as_table(table), as_analysis(analysis), as_matrix(reference),
                  static_cast<Index>(times), as_seed(seed));
    double degenerate = 0.0;
    for (Index j = 0; j < replicates.n_cols; ++j)
      degenerate += std::isnan(replicates.at(0, j)) ? 1.0 : 0.0;
    return named_list({{"summary", to_r(summarize_replicates(replicates, tail))},
                       {"degenerate", to_r(degenerate)}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_permute(SEXP table, int first_size, SEXP analysis, int times, SEXP seed) {
  return run([&] {
    return to_r(permuted_congruences(as_table(table), static_cast<Index>(first_size),
                                     as_analysis(analysis), static_cast<Index>(times),
                                     as_seed(seed)));
  });
}
