#pragma once

#include <memory>
#include <vector>

#include "linalg/view.h"
#include "runtime/memory.h"

namespace loadstone {

// Cuppen's divide and conquer for a symmetric tridiagonal matrix of order one in size. The last
// merge, three quarters of the work, is done only for the vectors that are asked for.
class TridiagonalEigen {
 public:
  // `off_diagonal` is as long as `diagonal`.
  TridiagonalEigen(std::vector<double> diagonal, std::vector<double> off_diagonal);
  ~TridiagonalEigen();
  TridiagonalEigen(const TridiagonalEigen&) = delete;
  TridiagonalEigen& operator=(const TridiagonalEigen&) = delete;

  // In no particular order.
  const std::vector<double>& values() const { return values_; }

  // Column j of `out` becomes the vector of values()[positions[j]].
  void write_vectors(const std::vector<Index>& positions, const View& out) const;

  class Merge;

 private:
  std::vector<double> values_;
  Buffer storage_;
  View z_;
  std::unique_ptr<const Merge> last_merge_;
};

}  // namespace loadstone
