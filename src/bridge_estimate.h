#pragma once

#include "bridge.h"
#include "data/summary.h"
#include "estimate/estimate.h"

// R's descriptions of an estimate as core types, and an estimate as an R list.
namespace loadstone::bridge {

// From a summary as pca_moments() returns it, and back.
Summary as_summary(SEXP summary);
Rcpp::RObject describe_summary(const Summary& summary);

// From the list that estimation_spec() makes.
Spec as_spec(SEXP spec);

// From the list that fit_scaling() makes.
Scaling as_scaling(SEXP scaling);

// From a list with `from` and `to` for each variable, and back. NULL is none.
std::vector<Recoding> as_recodings(SEXP recodings);
Rcpp::RObject describe_recodings(const std::vector<Recoding>& recodings);

// The rows that new_rows() describes: completed, then centred and scaled as by a fit.
std::unique_ptr<const Data> as_new_rows(SEXP table, SEXP scaling);

}  // namespace loadstone::bridge
