#include "analysis/null_spectrum.h"
#include "analysis/selection.h"
#include "bridge_estimate.h"

using namespace loadstone;
using namespace loadstone::bridge;

// [[Rcpp::export(rng = false)]]
SEXP core_normal_line(SEXP sd, double degrees, int draws, SEXP seed) {
  return run([&] {
    return to_r_vector(
        normal_line(as_matrix(sd), degrees, static_cast<Index>(draws), as_seed(seed)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_permuted_line(SEXP table, SEXP spec, int count, int draws, SEXP seed) {
  return run([&] {
    return to_r_vector(permuted_line(as_table(table), as_spec(spec), static_cast<Index>(count),
                                     static_cast<Index>(draws), as_seed(seed)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_tails_matter(SEXP table) {
  return run([&] { return Rf_ScalarLogical(tails_matter(as_table(table)) ? 1 : 0); });
}

// The rules that need only the spectrum. `line` is that of parallel analysis, or NaN.
// [[Rcpp::export(rng = false)]]
SEXP core_spectrum_rules(SEXP sdev, SEXP shares, SEXP line, int variables, double long_side) {
  return run([&] {
    const arma::vec values = as_matrix(sdev);
    const arma::vec parts = as_matrix(shares);
    const arma::vec stick = broken_stick(values.n_elem);
    const auto count = [](Index found) { return to_r(static_cast<double>(found)); };
    return named_list({{"stick", to_r_vector(stick)},
                       {"kaiser", count(count_above_average(parts, static_cast<Index>(variables)))},
                       {"broken_stick", count(count_leading(parts, stick))},
                       {"parallel", count(count_leading(values, as_matrix(line)))},
                       {"gavish_donoho", count(count_above_noise(values, long_side))}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_partial_correlations(SEXP rotation, SEXP sdev) {
  return run([&] {
    const arma::vec values = as_matrix(sdev);
    arma::mat loadings = as_matrix(rotation);
    loadings.each_row() %= values.t() / values[0];
    return to_r_vector(mean_partial_correlations(loadings));
  });
}
