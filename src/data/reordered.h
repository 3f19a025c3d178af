#pragma once

#include "data/data.h"

namespace loadstone {

// For a storage whose products need the chosen positions in increasing order.
// Gives the operator of a table whose positions are not, from that of the sorted
// table. If a position repeats, it gives the one that reads every cell.
std::unique_ptr<Data> reordered_data(const Table& table, Scaling scaling);

}  // namespace loadstone
