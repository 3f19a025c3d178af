#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace loadstone {

// out(i, a) = 100 w_i x_ia^2 / sum_i w_i x_ia^2: how much of each column each row
// makes, in per cent. No `weights` stands for equal ones. A missing row stays missing.
void column_contributions(const Operand& x, const std::vector<double>& weights, const View& out);

// out(i, a) = t_ia^2 / |z_i|^2: how much of a row's squared length lies along each
// component, for scores t = V'z. `distances` are from the span of V; none stands for zeros.
void squared_cosines(const Operand& scores, const Operand& rotation,
                     const std::vector<double>& distances, const View& out);

}  // namespace loadstone
