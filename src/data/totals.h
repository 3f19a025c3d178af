#pragma once

#include <optional>

#include "data/table.h"

namespace loadstone {

// The last row that is not blank, if it holds the sums of the rows above, to their
// rounding in print, in each column that it has a value for. If it is `labelled` as a
// total, most columns suffice. Chance would explain too much in fewer than four rows,
// or unless two columns each add up several values.
std::optional<Index> find_total(const Table& table, bool labelled);

}  // namespace loadstone
