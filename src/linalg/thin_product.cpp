#include "linalg/thin_product.h"

#include <vector>

#include "linalg/product.h"
#include "runtime/parallel.h"

// A is read a group of columns at a time, in runs that the second vector finds
// in the first cache.
namespace loadstone {
namespace {

constexpr Index kThinRun = 768;
constexpr Index kThinTaskEntries = Index{1} << 15U;

// C -= A W, for a stored A.
void subtract_combinations(const Operand& a, const View& w, const View& c) {
  const Kernels& simd = kernels();
  parallel_pieces(
      {0, c.rows}, round_up(kThinTaskEntries / a.cols() + 1, kThinRun), [&](Range task) {
        for_each_piece(task, kThinRun, [&](Range rows) {
          for_each_piece({0, a.cols()}, kColumnGroup, [&](Range cols) {
            for (Index j = 0; j < c.cols; ++j) {
              simd.subtract_product(a.stored(rows.first, cols.first), a.stride(), rows.size,
                                    cols.size, &w(cols.first, j), &c(rows.first, j));
            }
          });
        });
      });
}

// C += sign A'B, for a stored A and B.
void add_projections(const Operand& a, const Operand& b, double sign, const View& c) {
  const Kernels& simd = kernels();
  for_each_piece({0, a.rows()}, kThinRun, [&](Range rows) {
    for_each_piece({0, a.cols()}, kColumnGroup, [&](Range cols) {
      for (Index j = 0; j < c.cols; ++j) {
        double sums[kColumnGroup];
        simd.project(a.stored(rows.first, cols.first), a.stride(), rows.size, cols.size,
                     b.stored(rows.first, j), sums);
        for (Index i = 0; i < cols.size; ++i) c(cols.first + i, j) += sign * sums[i];
      }
    });
  });
}

}  // namespace

bool is_thin_product(const Operand& a, const Operand& b) {
  return b.cols() <= kPairWidth && a.is_in_memory() && b.is_in_memory() &&
         !(a.is_transposed() && b.is_transposed());
}

void multiply_thin(const Operand& a, const Operand& b, const View& c, Update update) {
  if (update == Update::kAssign) c.fill(0.0);
  if (a.rows() == 0 || a.cols() == 0 || c.cols == 0) return;
  const double sign = update == Update::kSubtract ? -1.0 : 1.0;
  if (!a.is_transposed()) {
    std::vector<double> storage(b.rows() * b.cols());
    const View w(storage.data(), b.rows(), b.cols());
    for (Index j = 0; j < w.cols; ++j) {
      for (Index i = 0; i < w.rows; ++i)
        w(i, j) = -sign * *(b.is_transposed() ? b.stored(j, i) : b.stored(i, j));
    }
    subtract_combinations(a, w, c);
  } else if (4 * a.rows() > a.cols()) {
    parallel_pieces(
        {0, c.rows}, round_up(kThinTaskEntries / a.cols() + 1, kColumnGroup),
        [&](Range rows) { add_projections(a.row_block(rows).t(), b, sign, c.row_block(rows)); });
  } else {
    sum_over_slabs(a.cols(), std::max(kThinRun, kThinTaskEntries / a.rows()), c,
                   [&](Range slab, const View& partial) {
                     add_projections(a.column_block(slab).t(), b.row_block(slab), sign, partial);
                   });
  }
}

}  // namespace loadstone
