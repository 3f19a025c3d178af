#include "linalg/product.h"

#include "linalg/narrow_product.h"
#include "linalg/packing.h"
#include "linalg/thin_product.h"
#include "runtime/memory.h"
#include "runtime/parallel.h"

// Blocking after Goto and van de Geijn (2008): a sliver of B stays in the first
// cache and a block of A in the second while the tile walks down C.
namespace loadstone {
namespace {

constexpr Index kDepthStep = 256;
constexpr Index kBlockSize = 30720;  // doubles in a packed block of A
constexpr Index kBlockUnit = 24;     // a multiple of every tile's sides
constexpr Index kColumnStep = 170 * kBlockUnit;
constexpr Index kTaskWork = Index{1} << 20U;  // multiplications worth waking a thread for

// kGram: B is the transpose of A, so one packed panel serves as both.
enum class Shape { kFull, kLower, kGram };

// B' in slivers of `width` columns.
struct Panel {
  double* data;
  Index width;
  Index depth;
};

void update_corner(const View& product, Update update, const View& c) {
  const double sign = update == Update::kSubtract ? -1.0 : 1.0;
  for (Index j = 0; j < c.cols; ++j) {
    if (update == Update::kAssign) {
      std::copy_n(product.column(j), c.rows, c.column(j));
    } else {
      for (Index i = 0; i < c.rows; ++i) c(i, j) += sign * product(i, j);
    }
  }
}

// A part of C that one task updates.
struct Patch {
  Range rows;
  Range cols;
};

// Updates a patch of C, or those of its tiles that reach the lower triangle.
void multiply_packed(const double* a, const Panel& b, Patch patch, bool lower, Update update,
                     const View& c) {
  const Kernels& simd = kernels();
  double corner[kMaxTileSize];
  const Range rows = patch.rows;
  const Index end = lower ? std::min(patch.cols.end(), rows.end()) : patch.cols.end();
  for (Index j = patch.cols.first; j < end; j += simd.tile_cols) {
    const double* const sliver = b.data + j / b.width * b.width * b.depth + j % b.width;
    const Index width = std::min(simd.tile_cols, c.cols - j);
    for (Index i = 0; i < rows.size; i += simd.tile_rows) {
      const Index height = std::min(simd.tile_rows, rows.size - i);
      if (lower && rows.first + i + height <= j) continue;
      const View target = c.block({rows.first + i, height}, {j, width});
      const bool full = height == simd.tile_rows;
      Kernels::Tile* const tile = full ? simd.tile.back() : simd.tile[(height - 1) / simd.lanes];
      if (width == simd.tile_cols && (full || height % simd.lanes == 0)) {
        tile(b.depth, a + i * b.depth, sliver, b.width, update, target.data, target.stride);
      } else {
        tile(b.depth, a + i * b.depth, sliver, b.width, Update::kAssign, corner, simd.tile_rows);
        update_corner({corner, height, width, simd.tile_rows}, update, target);
      }
    }
  }
}

// How C is cut into tasks, which changes no bit of it.
struct Grid {
  Index block_rows;  // of A, that fit the second cache
  Index task_rows;
  Index task_cols;
};

// Enough tasks to keep many threads evenly busy, if each then has enough work. They are whole rows
// of C where possible, and otherwise about square.
Grid plan_grid(const View& c, Index depth, bool lower) {
  constexpr Index kTasks = 96;
  const Index cols = std::max<Index>(c.cols, 16);
  const Index area = std::max(c.rows * cols / (lower ? 2 * kTasks : kTasks), kTaskWork / 2 / depth);
  const Index fitting = std::min(kBlockSize / depth, kPackLength) / kBlockUnit * kBlockUnit;
  const auto side = static_cast<Index>(std::sqrt(static_cast<double>(area)));
  const bool whole_rows = cols <= 8 * kBlockUnit || area >= fitting * cols;
  const Index height = round_up(whole_rows ? ceil_div(area, cols) : side, kBlockUnit);
  const Index block_rows = std::min(fitting, height);
  if (whole_rows) return {block_rows, height / block_rows * block_rows, c.cols};
  const Index pieces = ceil_div(cols * block_rows, area);
  return {block_rows, block_rows, round_up(ceil_div(cols, pieces), kBlockUnit)};
}

// Where the factors of one step are packed. A is packed whole only if tasks share its rows.
struct Packed {
  double* a;
  Panel b;
};

void pack_factors(const Operand& a, const Operand& b, const Packed& out) {
  const Index depth = a.cols();
  const Index own_rows = out.a == nullptr || out.a == out.b.data ? 0 : a.rows();
  const Index least = std::max(ceil_div(own_rows + b.cols(), 48), ceil_div(4096, depth));
  const Index step = std::min(round_up(least, kBlockUnit), 8 * kBlockUnit);
  const Index a_tasks = ceil_div(own_rows, step);
  parallel_for(a_tasks + ceil_div(b.cols(), step), [&](Index task) {
    if (task < a_tasks) {
      const Range rows = Range{0, own_rows}.piece(task, step);
      pack_slivers(a.row_block(rows), kernels().tile_rows, out.a + rows.first * depth);
    } else {
      const Range cols = Range{0, b.cols()}.piece(task - a_tasks, step);
      pack_slivers(b.column_block(cols).t(), out.b.width, out.b.data + cols.first * depth);
    }
  });
}

void multiply_panel(const Operand& a, const Packed& packed, Grid grid, bool lower, Update update,
                    const View& c) {
  const Index depth = a.cols();
  std::vector<Patch> patches;
  for_each_piece({0, c.rows}, grid.task_rows, [&](Range rows) {
    for_each_piece({0, c.cols}, grid.task_cols, [&](Range cols) {
      if (!lower || cols.first < rows.end()) patches.push_back({rows, cols});
    });
  });
  // The longest rows of a triangle go first.
  if (lower) std::reverse(patches.begin(), patches.end());
  parallel_for(patches.size(), [&](Index task) {
    const Buffer block(packed.a == nullptr ? grid.block_rows * depth : 0);
    for_each_piece(patches[task].rows, grid.block_rows, [&](Range rows) {
      if (packed.a == nullptr) pack_slivers(a.row_block(rows), kernels().tile_rows, block.data());
      const double* const left = packed.a == nullptr ? block.data() : packed.a + rows.first * depth;
      multiply_packed(left, packed.b, {rows, patches[task].cols}, lower, update, c);
    });
  });
}

void multiply_blocked(const Operand& a, const Operand& b, Shape shape, Update update,
                      const View& c) {
  const Kernels& simd = kernels();
  const bool lower = shape != Shape::kFull;
  const Index depth_step = ceil_div(a.cols(), ceil_div(a.cols(), kDepthStep));
  const Index column_step = lower ? c.cols : std::min(c.cols, kColumnStep);
  const Grid grid = plan_grid(c.column_block({0, column_step}), depth_step, lower);
  // One panel serves as both factors only if a tile's columns lie in one sliver of it.
  const bool same = shape == Shape::kGram && simd.tile_rows % simd.tile_cols == 0;
  const Index a_size =
      grid.task_cols < column_step && !same ? round_up(c.rows, kBlockUnit) * depth_step : 0;
  const Buffer buffer(a_size + round_up(column_step, kBlockUnit) * depth_step);
  for_each_piece({0, c.cols}, column_step, [&](Range cols) {
    for_each_piece({0, a.cols()}, depth_step, [&](Range depth) {
      if (depth.first > 0) checkpoint();
      const Packed packed{
          same || a_size > 0 ? buffer.data() : nullptr,
          {buffer.data() + a_size, same ? simd.tile_rows : simd.tile_cols, depth.size}};
      pack_factors(a.column_block(depth), b.block(depth, cols), packed);
      const bool continues = depth.first > 0 && update == Update::kAssign;
      multiply_panel(a.column_block(depth), packed, grid, lower, continues ? Update::kAdd : update,
                     c.column_block(cols));
    });
  });
}

void multiply_shaped(const Operand& a, const Operand& b, Shape shape, Update update,
                     const View& c) {
  if (c.rows == 0 || c.cols == 0) return;
  const Index min_slab = std::max(2 * kDepthStep, kTaskWork / 4 / (c.rows * c.cols + 48));
  const Index slabs = slab_count(a.cols(), min_slab, c.rows, c.cols);
  // With a few slabs only, a large C keeps threads busier by sharing its rows.
  const bool deep = slabs >= (c.rows > 8 * kBlockUnit ? 16 : 2) && update != Update::kSubtract;
  if (update == Update::kAssign && (deep || a.cols() == 0)) c.fill(0.0);
  if (deep) {
    sum_over_slabs(a.cols(), min_slab, c, [&](Range slab, const View& partial) {
      multiply_blocked(a.column_block(slab), b.row_block(slab), shape, Update::kAdd, partial);
    });
  } else if (a.cols() > 0) {
    multiply_blocked(a, b, shape, update, c);
  }
}

}  // namespace

void multiply(const Operand& a, const Operand& b, const View& c, Update update) {
  if (is_thin_product(a, b)) {
    multiply_thin(a, b, c, update);
  } else if (is_narrow_product(a, b)) {
    multiply_narrow(a, b, c, update);
  } else {
    multiply_shaped(a, b, Shape::kFull, update, c);
  }
}

void multiply_lower(const Operand& a, const Operand& b, const View& c, Update update) {
  multiply_shaped(a, b, Shape::kLower, update, c);
}

void multiply_in_place(const View& a, const Operand& b) {
  const Index step = (a.cols <= kPairWidth ? 160 : 20) * kBlockUnit;
  parallel_pieces({0, a.rows}, step, [&](Range rows) {
    const Buffer buffer(rows.size * b.cols());
    const View product(buffer.data(), rows.size, b.cols());
    multiply(a.row_block(rows), b, product);
    copy(product, a.block(rows, {0, b.cols()}));
  });
}

void gram(const Operand& a, const View& c) {
  if (is_thin_product(a.t(), a)) {
    multiply_thin(a.t(), a, c, Update::kAssign);
  } else {
    multiply_shaped(a.t(), a, Shape::kGram, Update::kAssign, c);
  }
  mirror_lower(c);
}

void add_row_squares(const Operand& a, double* sums) {
  constexpr Index kRun = 2560;
  const Index step =
      std::min(kRun, std::max(ceil_div(a.rows(), 16), ceil_div(kTaskWork / 16, a.cols() + 1)));
  parallel_pieces({0, a.rows()}, round_up(step, kMaxLanes), [&](Range rows) {
    if (a.cols() == 0) return;
    const Operand panel = a.row_block(rows);
    double scratch[2][kRun];
    Segment next = panel.stored_column(0, scratch[0]);
    for (Index j = 1; j <= a.cols(); ++j) {
      const Segment segment = next;
      if (j < a.cols()) next = panel.stored_column(j, scratch[j % 2]);
      kernels().add_squares(&segment, next.values, rows.size, sums + rows.first);
    }
  });
}

void mirror_lower(const View& c) {
  constexpr Index kSide = 32;
  parallel_pieces({0, c.cols}, c.cols < 8 * kSide ? 8 * kSide : kSide, [&](Range task) {
    for_each_piece(task, kSide, [&](Range cols) {
      for (Index i = cols.first; i < c.rows; ++i) {
        for (Index j = cols.first; j < std::min(i, cols.end()); ++j) c(j, i) = c(i, j);
      }
    });
  });
}

// Each slab has its own copy of the total, so large totals get few. Copies of a
// block are small beside the data, however long it is.
Index slab_count(Index depth, Index min_slab, Index rows, Index cols) {
  constexpr Index kMaxSlabs = 32;
  constexpr Index kPartialsSize = Index{1} << 20U;
  const Index affordable =
      std::max<Index>(kPartialsSize / (rows * cols), std::min(rows, cols) <= kNarrowWidth ? 4 : 1);
  const Index slabs = std::min({depth / min_slab, kMaxSlabs, affordable});
  return slabs < 2 ? 1 : slabs / 2 * 2;
}

void sum_over_slabs(Index depth, Index min_slab, const View& total,
                    const std::function<void(Range, const View&)>& add) {
  const Index slabs = slab_count(depth, min_slab, total.rows, total.cols);
  if (slabs == 1) {
    add({0, depth}, total);
    return;
  }
  SlabSum(slabs, total.rows, total.cols).add_to(total, depth, add);
}

SlabSum::SlabSum(Index slabs, Index rows, Index cols)
    : slabs_(slabs), size_(round_up(rows * cols, kMaxLanes)), partials_(slabs * size_) {}

void SlabSum::add_to(const View& total, Index depth,
                     const std::function<void(Range, const View&)>& add) const {
  parallel_for(slabs_, [&](Index slab) {
    const View partial(partials_.data() + slab * size_, total.rows, total.cols);
    std::fill_n(partial.data, size_, 0.0);
    const Range range = Range{0, depth}.piece(slab, ceil_div(depth, slabs_));
    if (range.size > 0) add(range, partial);
  });
  const std::vector<double> minus_ones(slabs_, -1.0);
  const Index run = total.stride == total.rows ? total.rows * total.cols : total.rows;
  const Index step = round_up(ceil_div(Index{1} << 15U, slabs_), kMaxLanes);
  parallel_pieces({0, total.rows * total.cols}, step, [&](Range entries) {
    for (Index first = entries.first; first < entries.end();) {
      const Index count = std::min(run - first % run, entries.end() - first);
      kernels().subtract_product(partials_.data() + first, size_, count, slabs_, minus_ones.data(),
                                 total.column(first / run) + first % run);
      first += count;
    }
  });
}

}  // namespace loadstone
