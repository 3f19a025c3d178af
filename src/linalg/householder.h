#pragma once

#include "linalg/matrix.h"

namespace loadstone {

// Updates the upper triangle R so that R'R grows by A'A. Backward stable column
// by column, and reads A a panel at a time.
void append_rows(const Operand& a, const View& r);

// The R of A = QR, without forming Q or a copy of A.
arma::mat triangular_factor(const Operand& a);

}  // namespace loadstone
