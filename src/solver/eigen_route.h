#pragma once

#include "solver/spectrum.h"

namespace loadstone {

// The spectrum from the eigendecomposition of A'A: every value, the first `accurate` as good as
// an SVD's, and the first `vectors` vectors.
Spectrum decompose_by_eigen(const Data& data, Side side, Index accurate, Index vectors);

// The same for all of a small matrix of order one in size, whose A'A is at hand.
Spectrum decompose_by_eigen(const Operand& a, arma::mat g);

}  // namespace loadstone
