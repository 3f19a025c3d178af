#pragma once

#include "data/table.h"

namespace loadstone {

// Whether the last row holds the sums of the rows above, to a relative tolerance,
// in each column that it has a value for. Chance would explain too much in fewer
// than four rows, or unless two columns each add up several values.
bool ends_in_total(const Table& table, double tolerance);

}  // namespace loadstone
