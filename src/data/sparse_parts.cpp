#include "data/sparse_parts.h"

#include <numeric>

#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr Index kTaskLines = 256;

}  // namespace

SparseParts::SparseParts(const Data& data, const std::vector<SparseColumn>& stored)
    : lines_(data.table(), stored),
      transposed_(data.is_transposed()),
      columns_(lines_.stored()),
      clips_(data.scaling().clips()) {
  find_full_variables(data);
  plan_edits(data);
  edited_ = !lines_.is_as_stored() || !edits_.empty();
  copy_if_few();
}

// Sets entries_, and returns the number in each variable if that is wanted.
std::vector<Index> SparseParts::count_entries(bool by_variable) {
  std::vector<Index> sizes(columns_.size());
  parallel_pieces({0, sizes.size()}, kTaskLines, [&](Range piece) {
    EntryBuffer buffer;
    for (Index j = piece.first; j < piece.end(); ++j)
      sizes[j] = lines_.keeps_all_entries() ? columns_[j].size : lines_.whole(j, buffer).size;
  });
  entries_ = std::accumulate(sizes.begin(), sizes.end(), Index{0});
  if (!by_variable || !transposed_) return sizes;
  sizes.assign(full_.size(), 0);
  EntryBuffer buffer;
  for (Index j = 0; j < columns_.size(); ++j) {
    const SparseColumn line = lines_.whole(j, buffer);
    for (Index e = 0; e < line.size; ++e) ++sizes[static_cast<Index>(line.rows[e])];
  }
  return sizes;
}

// Correcting for a mean that dwarfs the spread would cancel digits, so such a
// variable is centred entry by entry, zeros included. If the spread is unknown, the
// count tells: with a tenth of the entries zero, the mean is at most three deviations.
void SparseParts::find_full_variables(const Data& data) {
  constexpr double kHarmlessRatio = 16.0;
  const Scaling& scaling = data.scaling();
  full_.resize(data.cols());
  const std::vector<Index> counts = count_entries(scaling.norms.empty());
  const double root_weight = std::sqrt(data.table().size().weight);
  for (Index j = 0; j < data.cols(); ++j) {
    const double offset = std::abs(scaling.center[j].high * scaling.factor[j]);
    full_[j] = scaling.norms.empty() ? offset > 0.0 && 10 * counts[j] > 9 * data.rows()
                                     : offset * root_weight > kHarmlessRatio * scaling.norms[j];
    if (!full_[j]) continue;
    any_full_ = true;
    if (transposed_) forced_.push_back(static_cast<int>(j));
  }
  if (any_full_ && !transposed_) {
    forced_.resize(data.rows());
    std::iota(forced_.begin(), forced_.end(), 0);
  }
}

void SparseParts::plan_edits(const Data& data) {
  const Scaling& scaling = data.scaling();
  std::vector<double> offset(data.cols());
  for (Index j = 0; j < data.cols(); ++j) {
    Edit edit{scaling.center[j], scaling.clip * std::abs(scaling.scale[j]), 0.0};
    if (!full_[j]) edit.base = edit(0.0);
    offset[j] = -edit.base * scaling.factor[j];
    if (clips_ || any_full_) edits_.push_back(edit);
  }
  std::vector<double> roots = data.root_weights();
  row_factor_ = transposed_ ? scaling.factor : roots;
  roots.resize(data.rows(), 1.0);
  factor_ = transposed_ ? roots : scaling.factor;
  u_ = std::move(transposed_ ? offset : roots);
  w_ = std::move(transposed_ ? roots : offset);
}

// If at most half the entries are chosen, each pass would spend most of its time
// on the rest. Their copy and the iteration's are together smaller than the input.
void SparseParts::copy_if_few() {
  Index stored = 0;
  for (const SparseColumn& column : columns_) stored += column.size;
  if (!edited_ || 2 * entries_ > stored) return;
  const Range all{0, u_.size()};
  std::vector<SparseColumn> copied(columns_.size());
  copies_.resize(ceil_div(columns_.size(), kTaskLines));
  parallel_pieces({0, columns_.size()}, kTaskLines, [&](Range piece) {
    EntryBuffer buffer;
    EntryBuffer& copy = copies_[piece.first / kTaskLines];
    for (Index j = piece.first; j < piece.end(); ++j) {
      const SparseColumn part = column(j, all, buffer);
      copy.rows.insert(copy.rows.end(), part.rows, part.rows + part.size);
      copy.values.insert(copy.values.end(), part.values, part.values + part.size);
      copied[j].size = part.size;
    }
    copy.rows.shrink_to_fit();
    copy.values.shrink_to_fit();
    for (Index j = piece.first, start = 0; j < piece.end(); start += copied[j++].size)
      copied[j] = {copy.rows.data() + start, copy.values.data() + start, copied[j].size};
  });
  columns_ = std::move(copied);
  edited_ = false;
}

bool SparseParts::is_edited(Index j) const {
  return edited_ && (!lines_.is_as_stored() || clips_ || transposed_ || full_[j]);
}

// The part of forced_ that column j has in some rows.
Range SparseParts::forced(Index j, Range rows) const {
  if (!any_full_ || (!transposed_ && !full_[j])) return {0, 0};
  const SparseColumn all{forced_.data(), nullptr, forced_.size()};
  const Index first = all.rank_of(rows.first);
  return {first, all.rank_of(rows.end()) - first};
}

Index SparseParts::room(Index j, Range rows, Range entries) const {
  return is_edited(j) ? entries.size + forced(j, rows).size : 0;
}

SparseColumn SparseParts::column(Index j, Range rows, Range entries, EntryBuffer& buffer,
                                 Index start) const {
  if (!is_edited(j))
    return {columns_[j].rows + entries.first, columns_[j].values + entries.first, entries.size};
  int* const places = &buffer.rows[start];
  double* const values = &buffer.values[start];
  const Range zeros = forced(j, rows);
  SparseColumn part{columns_[j].rows + entries.first, columns_[j].values + entries.first,
                    entries.size};
  if (!lines_.is_as_stored()) {
    part = {places + zeros.size, values + zeros.size,
            lines_.extract(j, entries, places + zeros.size, values + zeros.size)};
  }
  if (zeros.size > 0) {
    // A merge, which never overtakes the entries that it has yet to read.
    Index count = 0;
    for (Index e = 0, z = zeros.first; e < part.size || z < zeros.end(); ++count) {
      const bool is_stored = z == zeros.end() || (e < part.size && part.rows[e] <= forced_[z]);
      const int row = is_stored ? part.rows[e] : forced_[z];
      values[count] = is_stored ? part.values[e++] : 0.0;
      places[count] = row;
      if (z < zeros.end() && forced_[z] == row) ++z;
    }
    part = {places, values, count};
  }
  if (edits_.empty()) return part;
  if (transposed_) {
    for (Index e = 0; e < part.size; ++e)
      values[e] = edits_[static_cast<Index>(part.rows[e])](part.values[e]);
  } else {
    const Edit edit = edits_[j];
#pragma GCC unroll 4
    for (Index e = 0; e < part.size; ++e) values[e] = edit(part.values[e]);
  }
  return {part.rows, values, part.size};
}

SparseColumn SparseParts::column(Index j, Range rows, EntryBuffer& buffer) const {
  const Index first = rows.first == 0 ? 0 : rank_of(j, rows.first);
  const Range entries{
      first, (rows.end() == u_.size() ? columns_[j].size : rank_of(j, rows.end())) - first};
  buffer.reserve(room(j, rows, entries));
  return column(j, rows, entries, buffer, 0);
}

}  // namespace loadstone
