#include "bridge.h"
#include "estimate/shrinkage.h"

using namespace loadstone;
using namespace loadstone::bridge;

// [[Rcpp::export(rng = false)]]
SEXP core_shrinkage(SEXP shares, double dimensions, double freedom, int count) {
  return run([&] {
    const SampleSpectrum spectrum{as_doubles(shares), dimensions, freedom};
    if (static_cast<Index>(count) > spectrum.shares.size()) throw Failure("altered");
    return to_r_vector(score_shrinkage(spectrum, static_cast<Index>(count)));
  });
}
