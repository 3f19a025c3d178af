#include "data/sparse_lines.h"

namespace loadstone {

SparseLines::SparseLines(const Table& table, const std::vector<SparseColumn>& stored)
    : table_(table), lines_(table.lines()) {
  for (Index j = 0; j < lines_.size(); ++j) lines_[j] = stored[table.stored_lines()[j]];
  const Choice& chosen = table.stored_positions();
  if (chosen.is_all()) return;
  places_.assign(table.storage().line_length(), -1);
  for (Index i = 0; i < chosen.size(); ++i) {
    repeats_ = repeats_ || places_[chosen[i]] >= 0;
    places_[chosen[i]] = static_cast<int>(i);
  }
}

Index SparseLines::rank_of(Index line, Index position) const {
  if (position == 0) return 0;
  if (position >= table_.line_length()) return lines_[line].size;
  return lines_[line].rank_of(table_.stored_positions()[position]);
}

Index SparseLines::extract(Index line, Range entries, int* rows, double* values) const {
  const SparseColumn column = lines_[line];
  Index count = 0;
  if (places_.empty()) {
    count = entries.size;
    std::copy_n(column.rows + entries.first, count, rows);
    std::copy_n(column.values + entries.first, count, values);
  } else {
    // Every entry is written, and one that is not chosen is overwritten: no branch to mispredict.
    const int* const places = places_.data();
    for (Index e = entries.first; e < entries.end(); ++e) {
      const int place = places[column.rows[e]];
      rows[count] = place;
      values[count] = column.values[e];
      count += place >= 0 ? 1 : 0;
    }
  }
  for (Index e = 0; e < count && table_.is_filled(); ++e) {
    if (!std::isnan(values[e])) continue;
    const auto position = static_cast<Index>(rows[e]);
    values[e] = table_.is_transposed() ? table_.fill(line, position) : table_.fill(position, line);
  }
  return count;
}

SparseColumn SparseLines::whole(Index line, EntryBuffer& buffer) const {
  if (is_as_stored()) return lines_[line];
  buffer.reserve(lines_[line].size);
  return {buffer.rows.data(), buffer.values.data(),
          extract(line, {0, lines_[line].size}, buffer.rows.data(), buffer.values.data())};
}

}  // namespace loadstone
