#include "linalg/tridiagonal_ql.h"

#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// One QL sweep over rows first..last, with Wilkinson's shift.
void ql_sweep(double* d, double* e, Index first, Index last, const View& z) {
  const Kernels& simd = kernels();
  const double half_gap = 0.5 * (d[first + 1] - d[first]);
  const double root = std::sqrt(half_gap * half_gap + e[first] * e[first]);
  const double shift = d[first] - e[first] * e[first] / (half_gap + std::copysign(root, half_gap));
  double pivot = d[last] - shift;
  double sine = 1.0;
  double cosine = 1.0;
  double moved = 0.0;
  for (Index i = last; i-- > first;) {
    const double bulge = sine * e[i];
    const double kept = cosine * e[i];
    double radius = std::sqrt(bulge * bulge + pivot * pivot);
    if (radius < kNegligible) radius = std::hypot(bulge, pivot);
    e[i + 1] = radius;
    sine = radius > 0.0 ? bulge / radius : 0.0;
    cosine = radius > 0.0 ? pivot / radius : 1.0;
    const double lower = d[i + 1] - moved;
    const double mixed = (d[i] - lower) * sine + 2.0 * cosine * kept;
    moved = sine * mixed;
    d[i + 1] = lower + moved;
    pivot = cosine * mixed - kept;
    if (z.rows > 0) simd.rotate(z.column(i + 1), z.column(i), z.rows, cosine, sine);
  }
  d[first] -= moved;
  e[first] = pivot;
  e[last] = 0.0;
}

}  // namespace

void tridiagonal_ql(double* diagonal, double* off_diagonal, const View& z) {
  const Index n = z.cols;
  Index sweeps = 0;
  for (Index first = 0; first < n;) {
    Index last = first;
    while (last + 1 < n &&
           std::abs(off_diagonal[last]) >
               0.5 * kEpsilon *
                   (std::abs(diagonal[last]) + std::abs(diagonal[last + 1]) + kEpsilon)) {
      ++last;
    }
    if (last == first) {
      ++first;
      continue;
    }
    if (++sweeps > 60 * n) throw Failure("factorization");
    if (sweeps % 256 == 0) checkpoint();
    ql_sweep(diagonal, off_diagonal, first, last, z);
  }
}

}  // namespace loadstone
