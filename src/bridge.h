#pragma once

// What every binding shares: R's objects as core types and back, and the
// boundary at which threads start and failures become R values.

#include "data/data.h"
#include "linalg/matrix.h"
// Armadillo goes before R's headers.
#include <Rcpp/Lightest>

namespace loadstone::bridge {

// Runs `body` on a team of threads that R can interrupt. A Failure or a failed
// allocation comes back as a list of class "loadstone_failure".
SEXP run(const std::function<SEXP()>& body);

// An element of a named list, or NULL.
SEXP field(SEXP list, const char* name);
// Such an element as a number, or `otherwise` for NULL.
double number(SEXP list, const char* name, double otherwise = NA_REAL);

Index as_index(SEXP count);
std::vector<double> as_doubles(SEXP numbers);
// R's positions, counted from zero.
std::vector<Index> as_positions(SEXP positions);
arma::mat as_matrix(SEXP numbers);
// A double matrix, without a copy.
Operand as_operand(SEXP matrix);

// The elements of a vector of doubles, integers or logicals, without a copy.
DenseStorage::Line numbers_of(SEXP block);

std::vector<Extended> as_extended(SEXP high, SEXP low);

// From the list that as_table() makes in R. Defined in bridge_table.cpp.
Table as_table(SEXP table);

// The seed of a generator, from two of R's uniform draws.
std::uint64_t as_seed(SEXP draws);

// An uninitialised R matrix for the core to fill.
struct Output {
  Output(Index rows, Index cols);
  Rcpp::RObject object;
  View view;
};

Rcpp::RObject to_r(const Operand& matrix);
Rcpp::RObject to_r_vector(const double* values, Index count);
template <class Vector>
Rcpp::RObject to_r_vector(const Vector& values) {
  return to_r_vector(values.size() == 0 ? nullptr : &values[0], values.size());
}
// The high and the low parts as the columns of a matrix.
Rcpp::RObject to_r(const std::vector<Extended>& values);

// Counted from one.
Rcpp::RObject to_r_positions(const std::vector<Index>& positions);

Rcpp::RObject to_r(double value);
Rcpp::RObject to_r(const char* text);

using Fields = std::vector<std::pair<const char*, Rcpp::RObject>>;
Rcpp::RObject named_list(const Fields& fields);

}  // namespace loadstone::bridge
