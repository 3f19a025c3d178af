#pragma once

#include "solver/spectrum.h"

namespace loadstone {

// How many leading eigenvalues of A'A give singular values that are as good as
// an SVD's, if the entries of A'A are off by at most `entry_error`.
Index count_resolved(const arma::vec& eigenvalues, double entry_error);

// Recomputes the components after the first `resolved` from A itself.
void refine(const Operand& a, Index resolved, Spectrum& spectrum);

}  // namespace loadstone
