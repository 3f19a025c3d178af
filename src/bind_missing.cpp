#include "analysis/imputation.h"
#include "analysis/pairwise.h"
#include "bridge.h"
#include "runtime/failure.h"

using namespace loadstone;
using namespace loadstone::bridge;

// The row and the column of each missing value.
// [[Rcpp::export(rng = false)]]
SEXP core_holes(SEXP table) {
  return run([&] {
    const Holes holes(*as_table(table));
    const Output cells(holes.size(), 2);
    for (Index j = 0; j + 1 < holes.starts.size(); ++j) {
      for (Index h = holes.starts[j]; h < holes.starts[j + 1]; ++h) {
        cells.view(h, 0) = static_cast<double>(holes.rows[h] + 1);
        cells.view(h, 1) = static_cast<double>(j + 1);
      }
    }
    return cells.object;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_pairwise(SEXP table, SEXP request, SEXP weights) {
  return run([&] {
    const Pairwise result =
        pairwise_covariance(as_table(table), as_request(request), as_doubles(weights));
    return named_list({{"cov", to_r(result.covariance)},
                       {"center", to_r(result.center)},
                       {"scale", to_r_vector(result.scale)}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_impute(SEXP table, SEXP request, int k, SEXP weights) {
  return run([&] {
    const Imputation result =
        impute(as_table(table), as_request(request), static_cast<Index>(k), as_doubles(weights));
    return named_list({{"vectors", to_r(result.model.vectors)},
                       {"noise_share", to_r_vector(result.model.noise_share)},
                       {"iterations", to_r(static_cast<double>(result.iterations))},
                       {"change", to_r(result.change)},
                       {"fill", to_r_vector(result.table->fill())}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_complete_rows(SEXP table, SEXP fitted_scaling, SEXP model) {
  return run([&] {
    const auto input = as_table(table);
    const RowModel rows{as_matrix(field(model, "vectors")), as_matrix(field(model, "noise_share"))};
    if (rows.vectors.n_rows != input->cols() || rows.vectors.n_cols != rows.noise_share.n_elem) {
      throw Failure("altered");
    }
    return to_r_vector(complete_rows(input, as_scaling(fitted_scaling), rows));
  });
}
