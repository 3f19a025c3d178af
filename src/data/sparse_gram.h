#pragma once

#include "data/sparse_parts.h"

namespace loadstone {

// out = A'A from the stored entries alone, for an order below 65,536. Returns a
// bound on the rounding error of an entry.
double sparse_gram(const SparseParts& parts, Side side, const View& out);

}  // namespace loadstone
