#include "bridge_estimate.h"
#include "data/holes.h"
#include "data/symmetry.h"
#include "data/totals.h"

using namespace loadstone;
using namespace loadstone::bridge;

// Whether each element of a list is a numeric or logical vector with no class.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector core_plain_numbers(SEXP columns) {
  Rcpp::LogicalVector plain(Rf_xlength(columns));
  for (R_xlen_t j = 0; j < plain.size(); ++j) {
    SEXP column = VECTOR_ELT(columns, j);
    plain[j] = static_cast<int>(Rf_isNumeric(column) != FALSE && Rf_isObject(column) == FALSE);
  }
  return plain;
}

// Names a matrix in place. Only for one that the core has just made.
// [[Rcpp::export(rng = false)]]
SEXP core_set_dimnames(SEXP matrix, SEXP dimnames) {
  Rf_setAttrib(matrix, R_DimNamesSymbol, dimnames);
  return matrix;
}

// [[Rcpp::export(rng = false)]]
SEXP core_copy(SEXP table, SEXP scaling) {
  return run([&] {
    const Table input = as_table(table).weighted({});
    return to_r(
        Data(input, Rf_isNull(scaling) ? identity_scaling(input.cols()) : as_scaling(scaling)));
  });
}

// The `row` and the `column` of each missing value.
// [[Rcpp::export(rng = false)]]
SEXP core_holes(SEXP table) {
  return run([&] {
    const Holes holes(as_table(table));
    std::vector<Index> columns;
    for (Index j = 0; j + 1 < holes.starts.size(); ++j) columns.resize(holes.starts[j + 1], j);
    return named_list({{"row", to_r_positions(holes.rows)}, {"column", to_r_positions(columns)}});
  });
}

// The row that holds the totals of those above, or 0.
// [[Rcpp::export(rng = false)]]
SEXP core_find_total(SEXP table, bool labelled) {
  return run([&] {
    const std::optional<Index> row = find_total(as_table(table), labelled);
    return Rf_ScalarInteger(row ? static_cast<int>(*row + 1) : 0);
  });
}

// The columns of a matrix, as a list of vectors.
// [[Rcpp::export(rng = false)]]
SEXP core_columns(SEXP matrix) {
  return run([&] {
    const Operand values = as_operand(matrix);
    Rcpp::List columns(values.cols());
    for (Index j = 0; j < values.cols(); ++j) {
      columns[static_cast<R_xlen_t>(j)] = to_r_vector(values.stored(0, j), values.rows());
    }
    return static_cast<SEXP>(columns);
  });
}

// as.vector(t(matrix))
// [[Rcpp::export(rng = false)]]
SEXP core_by_row(SEXP matrix) {
  return run([&] {
    Rcpp::RObject values = to_r(as_operand(matrix).t());
    Rf_setAttrib(values, R_DimSymbol, R_NilValue);
    return values;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_resembles_covariance(SEXP table) {
  return run(
      [&] { return Rf_ScalarLogical(static_cast<int>(resembles_covariance(as_table(table)))); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_symmetry(SEXP table, double slack) {
  return run([&] {
    const Symmetry found = inspect_symmetry(as_table(table), slack);
    const char* const sound = found.exact ? "exact" : "rounded";
    const char* const fault =
        found.fault == Symmetry::Fault::kBeyondBound ? "impossible" : "asymmetric";
    return named_list({{"verdict", to_r(found.fault == Symmetry::Fault::kNone ? sound : fault)},
                       {"row", to_r(static_cast<double>(found.row + 1))},
                       {"column", to_r(static_cast<double>(found.column + 1))}});
  });
}
