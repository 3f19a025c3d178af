#include "data/holes.h"

#include <numeric>

namespace loadstone {

Holes::Holes(const Table& table) : starts(table.cols() + 1) {
  const std::vector<std::vector<Index>> found = table.storage().gaps(table);
  const bool across = table.is_transposed();
  for (Index line = 0; line < found.size(); ++line) {
    for (const Index position : found[line]) ++starts[(across ? position : line) + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  rows.resize(starts.back());
  std::vector<Index> next = starts;
  for (Index line = 0; line < found.size(); ++line) {
    for (const Index position : found[line])
      rows[next[across ? position : line]++] = across ? line : position;
  }
}

std::vector<double> Holes::spread(const std::vector<double>& by_column) const {
  std::vector<double> values;
  values.reserve(size());
  for (Index j = 0; j < by_column.size(); ++j) values.resize(starts[j + 1], by_column[j]);
  return values;
}

}  // namespace loadstone
