#pragma once

#include <functional>

#include "linalg/view.h"
#include "runtime/memory.h"

namespace loadstone {

// C (=, +=, -=) A B
void multiply(const Operand& a, const Operand& b, const View& c, Update update = Update::kAssign);

// The same for the lower triangle of C. Entries above it are unspecified.
void multiply_lower(const Operand& a, const Operand& b, const View& c, Update update);

// Replaces the first b.cols() columns of A by A B, a row panel at a time.
void multiply_in_place(const View& a, const Operand& b);

// C = A'A
void gram(const Operand& a, const View& c);

// Adds the squared length of each row of A, which must not be transposed, to `sums`.
void add_row_squares(const Operand& a, double* sums);

// Copies the lower triangle to the upper one.
void mirror_lower(const View& c);

// Adds up contributions to `total` over [0, depth). add(slab, partial) must add
// its slab's part to `partial`. The slabs depend only on the sizes and are added
// in order, so the sum does not depend on the thread count.
void sum_over_slabs(Index depth, Index min_slab, const View& total,
                    const std::function<void(Range, const View&)>& add);

// The number of slabs for a total of the given shape.
Index slab_count(Index depth, Index min_slab, Index rows, Index cols);

// The same sum over a chosen number of slabs, with memory that serves many sums.
class SlabSum {
 public:
  SlabSum(Index slabs, Index rows, Index cols);
  void add_to(const View& total, Index depth,
              const std::function<void(Range, const View&)>& add) const;

 private:
  Index slabs_;
  Index size_;
  Buffer partials_;
};

}  // namespace loadstone
