#pragma once

#include "linalg/matrix.h"

namespace loadstone {

// Makes the columns of V from `first` on orthonormal, in order, to each other
// and to the earlier ones, which must be orthonormal already. A column that is
// zero or depends on those before it becomes an arbitrary, repeatable direction.
void orthonormalize(const View& v, Index first);

// An estimate, from two reads of V, of the largest row norm of V'V - I.
double orthogonality_loss(const View& v);

}  // namespace loadstone
