#include "data/block_cache.h"

#include <numeric>

#include "data/sparse_storage.h"
#include "runtime/failure.h"
#include "runtime/main_thread.h"
#include "runtime/memory.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// A block in memory of its own, which unlike R's may be freed on any thread.
struct Copy {
  explicit Copy(Index count) : values(count), bytes(count * sizeof(double)) {
    request_huge_pages(values.data(), count);
  }

  Buffer values;
  std::vector<int> rows;
  Index bytes;
  std::unique_ptr<const Storage> storage;
};

// Calls visit(line, values) in parallel.
template <class Visit>
void for_each_line(const Storage& block, const Visit& visit) {
  const Index length = block.line_length();
  parallel_pieces({0, block.lines()}, ceil_div(Index{1} << 17U, length), [&](Range lines) {
    const Buffer scratch(length);
    for (Index j = lines.first; j < lines.end(); ++j)
      visit(j, block.read(j, {0, length}, scratch.data()));
  });
}

std::shared_ptr<Copy> dense_copy(const Storage& block) {
  const Index length = block.line_length();
  auto copy = std::make_shared<Copy>(block.lines() * length);
  std::vector<DenseStorage::Line> lines(block.lines());
  for_each_line(block, [&](Index j, const double* values) {
    lines[j] = {copy->values.data() + j * length, nullptr};
    std::copy_n(values, length, copy->values.data() + j * length);
  });
  copy->storage = std::make_unique<DenseStorage>(length, std::move(lines));
  return copy;
}

std::shared_ptr<Copy> sparse_copy(const Storage& block, const std::vector<Index>& starts) {
  auto copy = std::make_shared<Copy>(starts.back());
  copy->rows.resize(starts.back());
  copy->bytes += starts.back() * sizeof(int);
  std::vector<SparseColumn> columns(block.lines());
  for_each_line(block, [&](Index j, const double* line) {
    int* const rows = copy->rows.data() + starts[j];
    double* const values = copy->values.data() + starts[j];
    const Index size = starts[j + 1] - starts[j];
    for (Index i = 0, e = 0; e < size; ++i) {
      rows[e] = static_cast<int>(i);
      values[e] = line[i];
      e += line[i] != 0.0 ? 1 : 0;
    }
    columns[j] = {rows, values, size};
  });
  copy->storage = std::make_unique<SparseStorage>(block.line_length(), std::move(columns));
  return copy;
}

std::shared_ptr<Copy> compact_copy(const Storage& block) {
  const Index length = block.line_length();
  std::vector<Index> starts(block.lines() + 1);
  for_each_line(block, [&](Index j, const double* values) {
    starts[j + 1] = length - static_cast<Index>(std::count(values, values + length, 0.0));
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return 4 * starts.back() < block.lines() * length ? sparse_copy(block, starts)
                                                    : dense_copy(block);
}

}  // namespace

std::shared_ptr<const Storage> BlockCache::get(Index block, Index cells) {
  std::shared_ptr<const Storage> found = find(block, cells);
  if (found) return found;
  on_main_thread([&] {
    // Another thread may have asked for it first.
    found = find(block, cells);
    if (!found) found = load(block, cells);
  });
  return found;
}

std::shared_ptr<const Storage> BlockCache::find(Index block, Index cells) {
  const std::lock_guard<std::mutex> lock(mutex_);
  Entry& entry = entries_[block];
  entry.served += cells;
  entry.last_use = ++clock_;
  return entry.storage;
}

std::shared_ptr<const Storage> BlockCache::load(Index block, Index cells) {
  std::shared_ptr<const Copy> copy;
  const Range range = layout_.range(block);
  read_(block, [&](const Storage& stored) {
    if (stored.lines() != (layout_.cuts_lines ? range.size : layout_.lines) ||
        stored.line_length() != (layout_.cuts_lines ? layout_.line_length : range.size)) {
      throw Failure("corrupt");
    }
    copy = compact_copy(stored);
  });
  std::shared_ptr<const Storage> storage(copy, copy->storage.get());
  const std::lock_guard<std::mutex> lock(mutex_);
  if (cells == 0 && bytes_ + copy->bytes > layout_.budget) return storage;
  make_room(copy->bytes);
  Entry& entry = entries_[block];
  entry = {storage, copy->bytes, cells, ++clock_, entry.left_too_soon};
  bytes_ += copy->bytes;
  return storage;
}

void BlockCache::make_room(Index bytes) {
  while (bytes_ + bytes > layout_.budget) {
    const auto is_little_used = [&](Index b) { return 4 * entries_[b].served < layout_.cells(b); };
    Index oldest = entries_.size();
    for (Index b = 0; b < entries_.size(); ++b) {
      if (!entries_[b].storage || (entries_[b].left_too_soon && is_little_used(b))) continue;
      if (oldest == entries_.size() || entries_[b].last_use < entries_[oldest].last_use) oldest = b;
    }
    if (oldest == entries_.size()) return;
    entries_[oldest].left_too_soon = is_little_used(oldest);
    entries_[oldest].storage.reset();
    bytes_ -= entries_[oldest].bytes;
  }
}

}  // namespace loadstone
