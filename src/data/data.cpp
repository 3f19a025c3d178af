#include "data/data.h"

#include <cmath>

#include "linalg/matrix.h"
#include "linalg/narrow_product.h"
#include "linalg/packing.h"
#include "linalg/product.h"
#include "runtime/parallel.h"

namespace loadstone {

Data::Data(Table table, Scaling scaling) : table_(std::move(table)), scaling_(std::move(scaling)) {
  if (scaling_.factor.size() != table_.cols()) throw Failure("altered");
  if (table_.is_weighted()) root_weights_ = table_.weights();
  for (double& weight : root_weights_) weight = std::sqrt(weight);
  if (!table_.is_transposed()) return;
  for (const Extended center : scaling_.center) {
    center_high_.push_back(center.high);
    center_low_.push_back(center.low);
  }
}

Segment Data::segment(Index line, Range positions, double* scratch) const {
  Segment part{table_.read_line(line, positions, scratch)};
  if (is_transposed()) {
    const Index first = positions.first;
    const Centering by{&center_high_[first], &center_low_[first], &scaling_.factor[first]};
    kernels().center_each(part.values, &by, positions.size, scratch);
    part = {scratch};
  } else {
    part.shift = scaling_.center[line].high;
    part.factor = scaling_.factor[line];
    part.offset = scaling_.center[line].low * part.factor;
  }
  const bool weighs_each = !root_weights_.empty() && !is_transposed();
  if (scaling_.clips() || weighs_each) {
    kernels().cap_and_weigh(&part, scaling_.clip / scaling_.unit,
                            weighs_each ? &root_weights_[positions.first] : nullptr, positions.size,
                            scratch);
    part = {scratch};
  }
  if (!root_weights_.empty() && is_transposed()) part.factor = root_weights_[line];
  return part;
}

void Data::multiply(Side side, const Operand& w, const View& out) const {
  loadstone::multiply(oriented(side), w, out);
}

void Data::visit_wide_product(const Operand& w, const VisitPiece& visit) const {
  arma::mat whole = uninitialized(cols(), w.cols());
  multiply(Side::kWide, w, whole);
  visit({0, cols()}, whole);
}

NormalProduct Data::normal_product(Side side, Index /*width*/) const {
  const Operand a = oriented(side);
  return [a](const View& in, const View& out) { multiply_normal(a, in, out); };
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

std::vector<double> Data::row_squares(Side side) const {
  constexpr Index kRun = 1024;
  const Operand a = oriented(side);
  std::vector<double> squares(a.rows());
  if (!a.is_transposed()) {
    add_row_squares(a, squares.data());
    return squares;
  }
  parallel_pieces({0, a.rows()}, ceil_div(Index{1} << 17U, a.cols()), [&](Range rows) {
    for (Index i = rows.first; i < rows.end(); ++i) {
      for_each_piece({0, a.cols()}, kRun, [&](Range run) {
        double values[kRun];
        copy(a.block({i, 1}, run).t(), View(values, run.size, 1));
        double sum = 0.0;
        kernels().project(values, 0, run.size, 1, values, &sum);
        squares[i] += sum;
      });
    }
  });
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

std::unique_ptr<const Data> make_data(const Table& table, Scaling scaling) {
  std::unique_ptr<Data> data = table.storage().data(table, std::move(scaling));
  std::vector<double>& norms = data->scaling_.norms;
  if (data->scaling_.clips() && !norms.empty()) {
    norms = data->row_squares(Side::kWide);
    for (double& norm : norms) norm = std::sqrt(std::max(norm, 0.0));
  }
  return data;
}

}  // namespace loadstone
