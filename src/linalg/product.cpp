#include "linalg/product.h"

#include "linalg/block_product.h"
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
  const double* data;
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

// Updates the given rows of C, or those of their tiles that reach the lower triangle.
void multiply_packed(const double* a, const Panel& b, Range rows, bool lower, Update update,
                     const View& c) {
  const Kernels& simd = kernels();
  double corner[kMaxTileSize];
  const Index cols = lower ? std::min(c.cols, rows.end()) : c.cols;
  for (Index j = 0; j < cols; j += simd.tile_cols) {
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

Index block_rows(Index rows, Index depth) {
  const Index fitting = std::min(kBlockSize / depth, kPackLength) / kBlockUnit * kBlockUnit;
  const Index shared = round_up(ceil_div(rows, 8), kBlockUnit);
  return std::min(fitting, shared);
}

void multiply_panel(const Operand& a, const Operand& b, Shape shape, Update update, double* packed,
                    const View& c) {
  const Kernels& simd = kernels();
  const Index depth = a.cols();
  // A tile's columns must lie in one sliver, which the 6 x 4 tile's would not.
  const bool shared = shape == Shape::kGram && simd.tile_rows % simd.tile_cols == 0;
  const Panel panel{packed, shared ? simd.tile_rows : simd.tile_cols, depth};
  parallel_pieces({0, c.cols}, 4 * kBlockUnit, [&](Range cols) {
    pack_slivers(b.column_block(cols).t(), panel.width, packed + cols.first * depth);
  });
  const Index step = block_rows(c.rows, depth);
  const Index blocks_per_task = ceil_div(kTaskWork, step * depth * std::max<Index>(c.cols, 16));
  const Index task_rows = step * blocks_per_task;
  const Index tasks = ceil_div(c.rows, task_rows);
  parallel_for(tasks, [&](Index task) {
    const Buffer block(shared ? 0 : step * depth);
    // The longest rows of a triangle go first.
    const Range mine =
        Range{0, c.rows}.piece(shape == Shape::kFull ? task : tasks - 1 - task, task_rows);
    for_each_piece(mine, step, [&](Range rows) {
      if (!shared) pack_slivers(a.row_block(rows), simd.tile_rows, block.data());
      const double* const left = shared ? packed + rows.first * depth : block.data();
      multiply_packed(left, panel, rows, shape != Shape::kFull, update, c);
    });
  });
}

void multiply_blocked(const Operand& a, const Operand& b, Shape shape, Update update,
                      const View& c) {
  const Index depth_step = ceil_div(a.cols(), ceil_div(a.cols(), kDepthStep));
  const Index column_step = shape == Shape::kFull ? std::min(c.cols, kColumnStep) : c.cols;
  const Buffer packed(round_up(column_step, kBlockUnit) * depth_step);
  for_each_piece({0, c.cols}, column_step, [&](Range cols) {
    for_each_piece({0, a.cols()}, depth_step, [&](Range depth) {
      if (depth.first > 0) checkpoint();
      const bool continues = depth.first > 0 && update == Update::kAssign;
      multiply_panel(a.column_block(depth), b.block(depth, cols), shape,
                     continues ? Update::kAdd : update, packed.data(), c.column_block(cols));
    });
  });
}

void multiply_shaped(const Operand& a, const Operand& b, Shape shape, Update update,
                     const View& c) {
  if (c.rows == 0 || c.cols == 0) return;
  const Index min_slab = std::max(2 * kDepthStep, kTaskWork / 4 / (c.rows * c.cols + 48));
  const Index slabs = slab_count(a.cols(), min_slab, c.rows, c.cols);
  // With a few slabs only, a large C keeps threads busier by sharing its rows.
  const bool deep = slabs >= (c.rows > 8 * kBlockUnit ? 8 : 2) && update != Update::kSubtract;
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
  } else if (c.cols > 0 && c.cols <= kBlockWidth && c.rows > 0 && a.cols() >= kBlockWidth) {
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
  c.fill(0.0);
  if (is_thin_product(a.t(), a)) {
    multiply_thin(a.t(), a, c, Update::kAdd);
  } else {
    multiply_shaped(a.t(), a, Shape::kGram, Update::kAdd, c);
  }
  mirror_lower(c);
}

void add_row_squares(const Operand& a, double* sums) {
  constexpr Index kRun = 2560;
  const Index step =
      std::min(kRun, std::max(ceil_div(a.rows(), 4), ceil_div(kTaskWork / 16, a.cols() + 1)));
  parallel_pieces({0, a.rows()}, step, [&](Range rows) {
    const Operand panel = a.row_block(rows);
    double scratch[kRun];
    for (Index j = 0; j < a.cols(); ++j) {
      const Segment segment = panel.stored_column(j, scratch);
      kernels().add_squares(&segment, rows.size, sums + rows.first);
    }
  });
}

void mirror_lower(const View& c) {
  for_each_piece({0, c.cols}, 32, [&](Range cols) {
    for (Index i = cols.first; i < c.rows; ++i) {
      for (Index j = cols.first; j < std::min(i, cols.end()); ++j) c(j, i) = c(i, j);
    }
  });
}

// Each slab has its own copy of the total, so large totals get few. Copies of a
// block are small beside the data, however long it is.
Index slab_count(Index depth, Index min_slab, Index rows, Index cols) {
  constexpr Index kMaxSlabs = 32;
  constexpr Index kPartialsSize = Index{1} << 20U;
  const Index affordable =
      std::max<Index>(kPartialsSize / (rows * cols), rows <= kBlockWidth ? 4 : 1);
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
  const Index size = round_up(total.rows * total.cols, 8);
  const Buffer partials(slabs * size);
  const auto partial = [&](Index slab) {
    return View(partials.data() + slab * size, total.rows, total.cols);
  };
  parallel_for(slabs, [&](Index slab) {
    partial(slab).fill(0.0);
    const Range range = Range{0, depth}.piece(slab, ceil_div(depth, slabs));
    if (range.size > 0) add(range, partial(slab));
  });
  const std::vector<double> minus_ones(slabs, -1.0);
  const Index run = total.stride == total.rows ? total.rows * total.cols : total.rows;
  for (Index j = 0; j * run < total.rows * total.cols; ++j) {
    parallel_pieces({0, run}, 8192, [&](Range part) {
      kernels().subtract_product(partials.data() + j * run + part.first, size, part.size, slabs,
                                 minus_ones.data(), total.column(j) + part.first);
    });
  }
}

}  // namespace loadstone
