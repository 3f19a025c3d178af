#include "bridge.h"
#include "estimate/shrinkage.h"

using namespace loadstone;
using namespace loadstone::bridge;

// [[Rcpp::export(rng = false)]]
SEXP core_shrinkage(SEXP shares, SEXP rotation, SEXP column_sd, double freedom) {
  return run([&] {
    const Operand loadings = as_operand(rotation);
    const arma::vec spreads = as_matrix(column_sd);
    SampleSpectrum spectrum{as_doubles(shares), static_cast<double>(loadings.rows()), freedom};
    if (loadings.cols() > spectrum.shares.size() || loadings.rows() != spreads.n_elem ||
        !(freedom >= 0.0)) {
      throw Failure("altered");
    }
    spectrum.dimensions = even_dimensions(spectrum, loadings, spreads);
    return to_r_vector(score_shrinkage(spectrum, loadings.cols()));
  });
}
