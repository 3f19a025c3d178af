#include "bridge_estimate.h"
#include "estimate/distance.h"
#include "estimate/row_model.h"

using namespace loadstone;
using namespace loadstone::bridge;

// ((x - center) / scale) %*% weights
// [[Rcpp::export(rng = false)]]
SEXP core_project(SEXP table, SEXP scaling, SEXP weights) {
  return run([&] {
    const auto rows = as_new_rows(table, scaling);
    const Output scores(rows->rows(), as_operand(weights).cols());
    project(*rows, as_operand(weights), scores.view);
    return scores.object;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_distances(SEXP table, SEXP scaling, SEXP rotation, SEXP scores) {
  return run([&] {
    return to_r_vector(
        distances(*as_new_rows(table, scaling), as_operand(rotation), as_operand(scores)));
  });
}

// x - center - scores %*% t(directions). Gaps stay gaps, and nothing is clipped.
// [[Rcpp::export(rng = false)]]
SEXP core_residuals(SEXP table, SEXP scaling, SEXP scores, SEXP directions) {
  return run([&] {
    const Table rows = as_table(table).weighted({});
    const Output result(rows.rows(), rows.cols());
    copy(Data(rows,
              fixed_scaling(as_scaling(scaling).center, std::vector<double>(rows.cols(), 1.0))),
         result.view);
    multiply(as_operand(scores), as_operand(directions).t(), result.view, Update::kSubtract);
    return result.object;
  });
}

// a %*% t(b)
// [[Rcpp::export(rng = false)]]
SEXP core_tcrossprod(SEXP a, SEXP b) {
  return run([&] {
    if (as_operand(a).cols() != as_operand(b).cols()) throw Failure("altered");
    const Output result(as_operand(a).rows(), as_operand(b).rows());
    multiply(as_operand(a), as_operand(b).t(), result.view);
    return result.object;
  });
}

// For a fit whose leading components have the given shares of the variance.
// [[Rcpp::export(rng = false)]]
SEXP core_noise_shares(SEXP shares, int dimensions) {
  return run([&] {
    return to_r_vector(noise_shares(as_matrix(shares), 1.0, static_cast<Index>(dimensions)));
  });
}

// The length of each row without its first `skipped` columns, and with a further
// entry from `beside`, if that is not NULL. No square leaves the range of a double.
// [[Rcpp::export(rng = false)]]
SEXP core_row_norms(SEXP matrix, int skipped, SEXP beside) {
  return run([&] {
    const Operand all = as_operand(matrix);
    const auto first = static_cast<Index>(skipped);
    std::vector<double> further = as_doubles(beside);
    further.resize(all.rows());
    return to_r_vector(row_norms(all.column_block({first, all.cols() - first}), further));
  });
}
