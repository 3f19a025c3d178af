#pragma once

#include "linalg/tridiagonal_eigen.h"
#include "linalg/tridiagonalize.h"

namespace loadstone {

// All eigenvalues of a symmetric matrix, and then those vectors that turn out to be needed. It
// runs on the tile, can be interrupted, and may be used on any thread.
class Eigensolver {
 public:
  explicit Eigensolver(Tridiagonal reduced);

  // In decreasing order.
  const std::vector<double>& values() const { return values_; }

  // The vectors of the largest values, as many as `out` has columns.
  void write_leading(const View& out) const;

  // The vectors of values()[ranks[j]].
  void write_vectors(std::vector<Index> ranks, const View& out) const;

 private:
  Tridiagonal reduced_;
  TridiagonalEigen tridiagonal_;
  std::vector<Index> positions_;
  std::vector<double> values_;
};

// The values alone, in decreasing order.
std::vector<double> eigenvalues(Tridiagonal reduced);

}  // namespace loadstone
