#pragma once

#include <functional>
#include <mutex>

#include "data/table.h"

namespace loadstone {

// How a matrix is cut into blocks, each of which spans the whole of one side.
struct BlockLayout {
  Index lines;
  Index line_length;
  bool cuts_lines;  // whether a block is some of the lines, or a part of every line
  Index step;       // the extent of a block along the side that is cut
  Index budget;     // the bytes that may be kept in memory

  Index extent() const { return cuts_lines ? lines : line_length; }
  Index count() const { return ceil_div(extent(), step); }
  Range range(Index block) const { return Range{0, extent()}.piece(block, step); }
  Index cells(Index block) const { return range(block).size * (cuts_lines ? line_length : lines); }
};

// Shows a block to `take`. It is called on the main thread only.
using ReadBlock = std::function<void(Index block, const std::function<void(const Storage&)>& take)>;

// The blocks that are in memory. Those that are mostly zero are held as sparse matrices.
class BlockCache {
 public:
  BlockCache(const BlockLayout& layout, ReadBlock read)
      : layout_(layout), read_(std::move(read)), entries_(layout.count()) {}

  // For a pass over all the blocks. The first ones stay, as far as the budget goes.
  std::shared_ptr<const Storage> whole(Index block) { return get(block, 0); }

  // For reading some cells. The block replaces those that were used longest ago. But one that had
  // to be read again after little use stays until it is well used, beyond the budget if need be:
  // else work that goes across the blocks would take a pass for each variable.
  std::shared_ptr<const Storage> part(Index block, Index cells) { return get(block, cells); }

 private:
  struct Entry {
    std::shared_ptr<const Storage> storage;
    Index bytes = 0;
    Index served = 0;  // cells, since it was read
    Index last_use = 0;
    bool left_too_soon = false;
  };

  std::shared_ptr<const Storage> get(Index block, Index cells);
  std::shared_ptr<const Storage> find(Index block, Index cells);
  std::shared_ptr<const Storage> load(Index block, Index cells);
  void make_room(Index bytes);

  BlockLayout layout_;
  ReadBlock read_;
  std::mutex mutex_;
  std::vector<Entry> entries_;
  Index bytes_ = 0;
  Index clock_ = 0;
};

}  // namespace loadstone
