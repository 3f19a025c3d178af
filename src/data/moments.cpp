#include "data/moments.h"

#include <cmath>
#include <numeric>

#include "kernel/kernels.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr Index kChunk = 2048;

class ColumnScan {
 public:
  ColumnScan(const Table& table, const std::vector<double>& weights, Index column)
      : table_(table),
        weights_(weights),
        column_(column),
        length_(weights.empty() ? table.stored_count(column) : table.rows()) {}

  PowerSums sums_about(double shift, double factor) const {
    PowerSums sums;
    double scratch[kChunk];
    for_each_piece({0, length_}, kChunk, [&](Range part) {
      const Segment segment{read(part, scratch), shift, factor};
      const double* const weights = weights_.empty() ? nullptr : &weights_[part.first];
      kernels().power_sums(&segment, weights, part.size, &sums);
    });
    if (length_ < table_.rows()) {
      const auto zeros = static_cast<double>(table_.rows() - length_);
      sums.linear -= zeros * (shift * factor);
      sums.square += zeros * (shift * factor) * (shift * factor);
    }
    return sums;
  }

  // A first guess at the mean, which is exact if the column is constant.
  double guess(Index anchor_row) const {
    double scratch[64];
    if (length_ < table_.rows()) return 0.0;
    if (!weights_.empty()) return *read({anchor_row, 1}, scratch);
    const Index count = std::min<Index>(length_, 64);
    const double* const values = read({0, count}, scratch);
    const Segment segment{values, values[0]};
    PowerSums sums;
    kernels().power_sums(&segment, nullptr, count, &sums);
    return values[0] + sums.linear / static_cast<double>(count);
  }

  // Infinite if any value is not finite.
  double largest_magnitude() const {
    double largest = 0.0;
    double scratch[kChunk];
    for_each_piece({0, length_}, kChunk, [&](Range part) {
      const double* const values = read(part, scratch);
      for (Index i = 0; i < part.size; ++i) {
        largest = std::isnan(values[i]) ? HUGE_VAL : std::max(largest, std::abs(values[i]));
      }
    });
    return largest;
  }

 private:
  const double* read(Range part, double* scratch) const {
    return weights_.empty() ? table_.read_stored(column_, part, scratch)
                            : table_.read(column_, part, scratch);
  }

  const Table& table_;
  const std::vector<double>& weights_;
  Index column_;
  Index length_;
};

// With d = (x - shift) factor: mean = shift + sum d / (n factor), and the
// centred sum of squares is sum d^2 - (sum d)^2 / n. One pass is the rule. It is
// repeated if the squares left the range of a double or the difference cancelled.
void measure(const ColumnScan& scan, double count, Index anchor_row, Extended& mean, double& norm) {
  double shift = scan.guess(anchor_row);
  double factor = 1.0;
  PowerSums sums = scan.sums_about(shift, factor);
  if (!(sums.square > 1e-200 && sums.square < 1e200)) {
    const double largest = scan.largest_magnitude();
    if (!std::isfinite(largest)) {
      norm = largest;
      return;
    }
    factor = 1.0 / binary_unit(largest);
    sums = scan.sums_about(shift, factor);
  }
  for (int repeat = 0; repeat < 2 && sums.linear * sums.linear > 0.5 * count * sums.square;
       ++repeat) {
    shift += sums.linear / count / factor;
    sums = scan.sums_about(shift, factor);
  }
  mean = Extended::sum(shift, sums.linear / count / factor);
  norm = std::sqrt(std::max(sums.square - sums.linear * sums.linear / count, 0.0)) / factor;
}

[[noreturn]] void fail_at_column(const Table& table, Index column) {
  double scratch[kChunk];
  for_each_piece({0, table.rows()}, kChunk, [&](Range rows) {
    const double* const values = table.read(column, rows, scratch);
    for (Index i = 0; i < rows.size; ++i) {
      if (std::isfinite(values[i])) continue;
      throw Failure(std::isnan(values[i]) ? "missing" : "infinite", column, rows.first + i);
    }
  });
  throw Failure("range", column);
}

}  // namespace

Moments column_moments(const Table& table, const std::vector<double>& weights) {
  const Index p = table.cols();
  const double count =
      weights.empty() ? static_cast<double>(table.rows())
                      : static_cast<double>(std::accumulate(weights.begin(), weights.end(), 0.0L));
  const auto heaviest =
      static_cast<Index>(std::max_element(weights.begin(), weights.end()) - weights.begin());
  Moments moments{count, std::vector<Extended>(p), std::vector<double>(p)};
  if (table.rows() == 0) return moments;
  parallel_pieces({0, p}, ceil_div(Index{1} << 17U, table.rows()), [&](Range columns) {
    for (Index j = columns.first; j < columns.end(); ++j) {
      measure(ColumnScan(table, weights, j), count, heaviest, moments.means[j], moments.norms[j]);
    }
  });
  for (Index j = 0; j < p; ++j) {
    if (!std::isfinite(moments.norms[j])) fail_at_column(table, j);
  }
  return moments;
}

}  // namespace loadstone
