#pragma once

#include <optional>

#include "solver/lanczos.h"

namespace loadstone {

struct KrylovOptions {
  double precision;
  double trace;  // of C, which sets the level of rounding in its products
  Index max_steps;
  // Whether C's products come from A. A formed A'A has lost its small eigenvalues.
  bool keeps_small_values;
};

// The leading `count` eigenvectors, each with |C v - value v| <= precision * value
// by the recurrence's estimate. Nothing if they cannot be had within the options.
std::optional<arma::mat> leading_eigenvectors(const SymmetricOperator& c, Index count,
                                              const KrylovOptions& options);

}  // namespace loadstone
