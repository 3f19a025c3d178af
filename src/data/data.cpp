#include "data/data.h"

#include <cmath>

#include "data/sparse_data.h"
#include "linalg/packing.h"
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
    scratch[i] = raw[i] * roots[i];
  }
  return {scratch};
}

void Data::multiply(Side side, const Operand& w, const View& out) const {
  loadstone::multiply(oriented(side), w, out);
}

NormalProduct Data::normal_product(Side side, Index /*width*/) const {
  const Operand a = oriented(side);
  return through_blocks(a.cols(),
                        [a](const Block& in, const Block& out) { multiply_normal(a, in, out); });
}

double Data::gram(Side side, const View& out) const {
  loadstone::gram(oriented(side), out);
  return gram_error(out);
}

Costs Data::costs(Side side) const {
  const double entries = static_cast<double>(rows()) * static_cast<double>(cols());
  return {entries, 0.5 * entries, 0.5 * entries,
          entries * (0.4 + 0.0135 * static_cast<double>(oriented(side).cols()))};
}

std::vector<double> Data::row_squares() const {
  std::vector<double> squares(rows());
  add_row_squares(*this, squares.data());
  return squares;
}

NormalProduct through_blocks(Index order,
                             std::function<void(const Block& in, const Block& out)> multiply) {
  return [multiply = std::move(multiply), vectors = std::make_shared<const Block>(order),
          images = std::make_shared<const Block>(order)](const View& in, const View& out) {
    vectors->assign(in);
    multiply(*vectors, *images);
    copy(images->columns(out.cols), out);
  };
}

double gram_error(const View& gram) {
  // Data with few distinct values round the same way each time, so the errors of
  // a run of 256 terms can add up instead of averaging out.
  constexpr double kRoundingErrors = 64.0;
  double largest = 0.0;
  for (Index j = 0; j < gram.cols; ++j) largest = std::max(largest, gram(j, j));
  return kRoundingErrors * kEpsilon * largest;
}

std::unique_ptr<const Data> make_data(const Table& table, const Scaling& scaling,
                                      const std::vector<double>& weights) {
  const auto* const sparse = dynamic_cast<const SparseTable*>(&table);
  if (sparse != nullptr && weights.empty())
    return std::make_unique<const SparseData>(*sparse, scaling);
  return std::make_unique<const Data>(table, scaling, weights);
}

}  // namespace loadstone
