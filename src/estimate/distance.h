#pragma once

#include "data/data.h"
#include "linalg/matrix.h"

namespace loadstone {

bool is_orthonormal(const Operand& rotation);

// The upper triangular T for which V T is orthonormal.
arma::mat orthonormalizer(const Operand& rotation);

// How far each row is from the span of V, given its scores t = V'x.
// The scores and the result are in the data's own unit.
std::vector<double> distances(const Data& data, const Operand& rotation, const Operand& scores);

// The length of each row of A, in memory, with its entry of `further` added.
std::vector<double> row_norms(const Operand& a, const std::vector<double>& further);

}  // namespace loadstone
