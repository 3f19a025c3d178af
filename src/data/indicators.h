#pragma once

#include "data/table.h"

namespace loadstone {

// The columns of a table as sparse ones. A column for which `codes` has entries becomes one
// indicator for each of them, and a gap in it is a gap in them all.
std::shared_ptr<const Storage> indicator_storage(const Table& table,
                                                 const std::vector<std::vector<double>>& codes);

}  // namespace loadstone
