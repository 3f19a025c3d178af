#include "bridge_estimate.h"
#include "estimate/distance.h"
#include "estimate/rank_correlation.h"

using namespace loadstone;
using namespace loadstone::bridge;

// For loadings V of any angles: an orthonormal `basis` of their span, and the `dual` V (V'V)^-1,
// which takes the scores V'x to the projection of x on that span.
// [[Rcpp::export(rng = false)]]
SEXP core_span(SEXP rotation) {
  return run([&] {
    const arma::mat turn = orthonormalizer(as_operand(rotation));
    const arma::mat basis = product(as_operand(rotation), turn);
    return named_list({{"basis", to_r(basis)}, {"dual", to_r(product(basis, transposed(turn)))}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_recode(SEXP table, SEXP recodings) {
  return run([&] {
    const Table result = recoded(as_table(table).weighted({}), as_recodings(recodings));
    return to_r(Data(result, identity_scaling(result.cols())));
  });
}

// [[Rcpp::export(rng = false)]]
int core_max_categories() { return static_cast<int>(Polychoric::kMaxCategories); }
