#pragma once

#include "data/data.h"

namespace loadstone {

// How far each row is from its reconstruction: |x - V t|, for orthonormal V.
// The scores and the result are in the data's own unit.
std::vector<double> distances(const Data& data, const Operand& rotation, const Operand& scores);

// The length of each row of A, in memory, with its entry of `further` added.
std::vector<double> row_norms(const Operand& a, const std::vector<double>& further);

}  // namespace loadstone
