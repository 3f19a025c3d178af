#include "linalg/reflector.h"

#include "linalg/product.h"
#include "linalg/vector.h"
#include "runtime/memory.h"

namespace loadstone {

double make_reflector(double& head, double* tail, Index count) {
  // Callers scale their matrices to order one, so a tail this small is zero.
  constexpr double kNegligibleSquare = 1e-280;
  const double tail_square = dot(tail, tail, count);
  if (tail_square < kNegligibleSquare) return 0.0;
  const double beta = -std::copysign(std::sqrt(head * head + tail_square), head);
  const double tau = (beta - head) / beta;
  scale_vector(tail, count, 1.0 / (head - beta));
  head = beta;
  return tau;
}

void write_block_reflector(const Operand& v, const double* tau, const View& t) {
  const Buffer buffer(t.rows * t.cols);
  const View overlaps(buffer.data(), t.rows, t.cols);
  gram(v, overlaps);
  t.fill(0.0);
  for (Index j = 0; j < t.cols; ++j) {
    kernels().subtract_product(t.data, t.stride, j, j, overlaps.column(j), t.column(j));
    t(j, j) = 1.0;
    scale_vector(t.column(j), j + 1, tau[j]);
  }
}

}  // namespace loadstone
