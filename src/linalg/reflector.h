#pragma once

#include "linalg/view.h"

namespace loadstone {

// Finds H = I - tau v v' with v = (1, tail) that takes (head, tail) to (beta, 0).
// Overwrites head with beta and tail with that of v, and returns tau.
double make_reflector(double& head, double* tail, Index count);

// The upper triangle T with H_1 ... H_b = I - V T V' (Schreiber and Van Loan, 1989). Rows of V
// that reach one reflector alone may be left out.
void write_block_reflector(const Operand& v, const double* tau, const View& t);

}  // namespace loadstone
