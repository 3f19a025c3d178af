#include "data/data.h"

#include <cmath>

#include "linalg/product.h"

namespace loadstone {

Data::Data(const Table& table, const Scaling& scaling, const std::vector<double>& weights)
    : table_(table), scaling_(scaling), root_weights_(weights) {
  for (double& weight : root_weights_) weight = std::sqrt(weight);
}

Segment Data::segment(Index column, Range rows, double* scratch) const {
  const Extended center = scaling_.center[column];
  const double factor = scaling_.factor[column];
  const Segment raw{table_.read(column, rows, scratch), center.high, factor, center.low * factor};
  if (!is_weighted()) return raw;
  const double* const roots = &root_weights_[rows.first];
  for (Index i = 0; i < rows.size; ++i) {
    scratch[i] = ((raw.values[i] - raw.shift) * raw.factor - raw.offset) * roots[i];
  }
  return {scratch};
}

void Data::multiply(Side side, const Operand& w, const View& out) const {
  loadstone::multiply(oriented(side), w, out);
}

double Data::gram(Side side, const View& out) const {
  // Data with few distinct values round the same way each time, so the errors of
  // a run of 256 terms can add up instead of averaging out.
  constexpr double kRoundingErrors = 64.0;
  loadstone::gram(oriented(side), out);
  double largest = 0.0;
  for (Index j = 0; j < out.cols; ++j) largest = std::max(largest, out(j, j));
  return kRoundingErrors * kEpsilon * largest;
}

std::vector<double> Data::row_squares() const {
  std::vector<double> squares(rows());
  add_row_squares(*this, squares.data());
  return squares;
}

std::unique_ptr<const Data> make_data(const Table& table, const Scaling& scaling,
                                      const std::vector<double>& weights) {
  return std::make_unique<const Data>(table, scaling, weights);
}

}  // namespace loadstone
