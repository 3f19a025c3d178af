#include "analysis/contribution.h"

#include "estimate/distance.h"
#include "runtime/parallel.h"

namespace loadstone {

void column_contributions(const Operand& x, const std::vector<double>& weights, const View& out) {
  parallel_for(x.cols(), [&](Index a) {
    const double* const values = x.stored(0, a);
    double* const shares = out.column(a);
    double largest = 0.0;
    for (Index i = 0; i < out.rows; ++i) largest = std::max(largest, std::abs(values[i]));
    const double inverse = 1.0 / binary_unit(largest);
    double total = 0.0;
    for (Index i = 0; i < out.rows; ++i) {
      const double value = values[i] * inverse;
      shares[i] = value * value * (weights.empty() ? 1.0 : weights[i]);
      if (!std::isnan(shares[i])) total += shares[i];
    }
    out.scale_column(a, 100.0 / total);
  });
}

void squared_cosines(const Operand& scores, const Operand& rotation,
                     const std::vector<double>& distances, const View& out) {
  const arma::mat turn = is_orthonormal(rotation) ? arma::mat() : orthonormalizer(rotation);
  parallel_pieces({0, out.rows}, 1024, [&](Range rows) {
    const Operand block = scores.row_block(rows);
    std::vector<double> squares(rows.size);
    if (turn.is_empty()) {
      add_row_squares(block, squares.data());
    } else {
      add_row_squares(product(block, turn), squares.data());
    }
    if (!distances.empty()) {
      for (Index i = 0; i < rows.size; ++i) squares[i] += std::pow(distances[rows.first + i], 2);
    }
    for (Index a = 0; a < out.cols; ++a) {
      const double* const values = block.stored(0, a);
      double* const cosines = out.column(a) + rows.first;
      for (Index i = 0; i < rows.size; ++i) cosines[i] = values[i] * values[i] / squares[i];
    }
  });
}

}  // namespace loadstone
