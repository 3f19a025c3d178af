#include "analysis/adequacy.h"
#include "analysis/association.h"
#include "analysis/contribution.h"
#include "bridge_estimate.h"
#include "runtime/failure.h"

using namespace loadstone;
using namespace loadstone::bridge;

namespace {

// NULL, or a number for each of `count` rows.
std::vector<double> as_row_values(SEXP numbers, Index count) {
  std::vector<double> values = as_doubles(numbers);
  if (!values.empty() && values.size() != count) throw Failure("altered");
  return values;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_contributions(SEXP matrix, SEXP weights) {
  return run([&] {
    const Operand x = as_operand(matrix);
    const Output output(x.rows(), x.cols());
    column_contributions(x, as_row_values(weights, x.rows()), output.view);
    return output.object;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_squared_cosines(SEXP scores, SEXP rotation, SEXP distances) {
  return run([&] {
    const Operand t = as_operand(scores);
    const Operand v = as_operand(rotation);
    if (t.cols() != v.cols()) throw Failure("altered");
    const Output output(t.rows(), t.cols());
    squared_cosines(t, v, as_row_values(distances, t.rows()), output.view);
    return output.object;
  });
}

// `values` has a column for each covariate, and `levels` the count of each one's levels.
// [[Rcpp::export(rng = false)]]
SEXP core_associate(SEXP scores, SEXP weights, SEXP values, SEXP levels) {
  return run([&] {
    const Operand t = as_operand(scores);
    const Operand columns = as_operand(values);
    std::vector<Covariate> covariates;
    for (const double count : as_doubles(levels)) {
      covariates.push_back({columns.stored(0, covariates.size()), static_cast<Index>(count)});
    }
    const Associations found = associate(t, as_row_values(weights, t.rows()), covariates);
    return named_list({{"r2", to_r(found.r2)},
                       {"correlation", to_r(found.correlation)},
                       {"score", to_r(found.score)},
                       {"df", to_r_vector(found.df)},
                       {"rows", to_r_vector(found.rows)}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_adequacy(SEXP covariance) {
  return run([&] {
    const Adequacy found = sampling_adequacy(as_operand(covariance));
    return named_list({{"kmo", to_r(found.overall)},
                       {"msa", to_r_vector(found.by_variable)},
                       {"log_determinant", to_r(found.log_determinant)}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_fewest_shared_rows(SEXP rows, SEXP columns, SEXP weights, SEXP variables) {
  return run([&] {
    return to_r(fewest_shared_rows(as_positions(rows), as_positions(columns), as_doubles(weights),
                                   as_index(variables)));
  });
}

// The completed, centred and scaled rows, as the columns of a matrix.
// [[Rcpp::export(rng = false)]]
SEXP core_rows_as_columns(SEXP table, SEXP scaling) {
  return run([&] {
    const auto rows = as_new_rows(table, scaling);
    return to_r(Operand(*rows).t());
  });
}
