#include "linalg/eigensolver.h"

#include <functional>

#include "linalg/tridiagonal_ql.h"
#include "runtime/sorting.h"

namespace loadstone {

Eigensolver::Eigensolver(Tridiagonal reduced)
    : reduced_(std::move(reduced)), tridiagonal_(reduced_.diagonal, reduced_.off_diagonal) {
  const std::vector<double>& unsorted = tridiagonal_.values();
  positions_ = sorted_positions(unsorted.size(), [&](Index j) { return -unsorted[j]; });
  values_.reserve(unsorted.size());
  for (const Index position : positions_) values_.push_back(unsorted[position] * reduced_.unit);
}

void Eigensolver::write_leading(const View& out) const {
  std::vector<Index> ranks(out.cols);
  std::iota(ranks.begin(), ranks.end(), Index{0});
  write_vectors(std::move(ranks), out);
}

void Eigensolver::write_vectors(std::vector<Index> ranks, const View& out) const {
  if (out.cols == 0) return;
  for (Index& rank : ranks) rank = positions_[rank];
  tridiagonal_.write_vectors(ranks, out);
  apply_reflectors(reduced_, out);
}

std::vector<double> eigenvalues(Tridiagonal reduced) {
  std::vector<double> values = std::move(reduced.diagonal);
  tridiagonal_ql(values.data(), reduced.off_diagonal.data(), View(values.data(), 0, values.size()));
  std::sort(values.begin(), values.end(), std::greater<>());
  for (double& value : values) value *= reduced.unit;
  return values;
}

}  // namespace loadstone
