#pragma once

#include "data/scaling.h"
#include "linalg/matrix.h"

namespace loadstone {

// Scales each column to length one; a zero column stays zero.
Scaling unit_columns(const Table& table);

// Tucker's a'b / (|a| |b|) for each pair of columns.
arma::mat congruence(const Table& a, const Scaling& unit_a, const Table& b, const Scaling& unit_b);
arma::mat congruence(const arma::mat& a, const arma::mat& b);

// The largest angle, in radians, between a vector in the span of B and the span of
// A, which must be at least as wide.
double subspace_angle(arma::mat a, arma::mat b);

}  // namespace loadstone
