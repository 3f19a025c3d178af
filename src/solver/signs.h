#pragma once

#include "linalg/view.h"

namespace loadstone {

// The sign rule: the largest loading is positive; of those that tie, the first.
// Returns the factor, 1 or -1, that makes it so.
double leading_sign(const double* loadings, Index count);

// Applies the rule to each column of `loadings`, and flips the same columns of
// `partner`, which may have no rows.
void fix_signs(const View& loadings, const View& partner = {});

}  // namespace loadstone
