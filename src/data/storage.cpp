#include "data/storage.h"

#include "data/data.h"
#include "linalg/matrix.h"
#include "linalg/product.h"
#include "linalg/vector.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr Index kValuesPerRead = 2048;
constexpr Index kReadTaskEntries = Index{1} << 17U;
// The values from which a mean is guessed.
constexpr Index kGuessLength = 64;

// Where products read every cell, they lose nothing by taking some variables at a time.
class CellData final : public Data {
 public:
  using Data::Data;

  void visit_wide_product(const Operand& w, const VisitPiece& visit) const override {
    constexpr Index kVariables = 16384;
    for_each_piece({0, cols()}, kVariables, [&](Range variables) {
      arma::mat piece = uninitialized(variables.size, w.cols());
      loadstone::multiply(oriented(Side::kWide).row_block(variables), w, piece);
      visit(variables, piece);
    });
  }
};

double widen(int value) {
  return value == std::numeric_limits<int>::min() ? std::numeric_limits<double>::quiet_NaN()
                                                  : value;
}

// A value near the mean, which is exact if the values are all the same.
double guess_mean(const double* values, Index count) {
  const double* const anchor =
      std::find_if(values, values + count, [](double value) { return std::isfinite(value); });
  if (anchor == values + count) return 0.0;
  const Segment segment{values, *anchor};
  PowerSums sums;
  kernels().power_sums(&segment, nullptr, count, &sums);
  return *anchor + (std::isfinite(sums.linear) ? sums.linear / static_cast<double>(count) : 0.0);
}

void scan_line(const Table& table, Index line, Scan& scan) {
  double scratch[kValuesPerRead];
  for_each_piece({0, table.rows()}, kValuesPerRead, [&](Range rows) {
    Segment segment{table.read_line(line, rows, scratch), scan.shift, scan.factor};
    const double* const weights = table.is_weighted() ? &table.weights()[rows.first] : nullptr;
    PowerSums sums;
    kernels().power_sums(&segment, weights, rows.size, &sums);
    if (std::isnan(sums.square)) {
      for (Index i = 0; i < rows.size; ++i) {
        const bool gap = std::isnan(segment.values[i]);
        scan.gaps += gap ? 1 : 0;
        scan.gap_weight += gap ? table.weight(rows.first + i) : 0.0;
        scratch[i] = gap ? scan.shift : segment.values[i];
      }
      segment.values = scratch;
      sums = {};
      kernels().power_sums(&segment, weights, rows.size, &sums);
    }
    scan.linear += sums.linear;
    scan.square += sums.square;
  });
}

// Variables that lie across the lines, summed in runs that keep rounding small.
void scan_across(const Table& table, Range columns, Scan* scans) {
  constexpr Index kRun = 512;
  double scratch[kValuesPerRead];
  const Index count = columns.size;
  const std::vector<double> zeros(count);
  std::vector<double> shifts(count);
  std::vector<double> factors(count);
  for (Index j = 0; j < count; ++j) {
    shifts[j] = scans[j].shift;
    factors[j] = scans[j].factor;
  }
  const Centering by{shifts.data(), zeros.data(), factors.data()};
  const Kernels& simd = kernels();
  for_each_piece({0, table.rows()}, kRun, [&](Range rows) {
    checkpoint();
    std::vector<double> linear = zeros;
    std::vector<double> square = zeros;
    for (Index row = rows.first; row < rows.end(); ++row) {
      const double* const values = table.read_line(row, columns, scratch);
      const double weight = table.weight(row);
      double deviations[kValuesPerRead];
      simd.center_each(values, &by, count, deviations);
      if (std::isnan(dot(deviations, deviations, count))) {
        for (Index j = 0; j < count; ++j) {
          if (!std::isnan(values[j])) continue;
          deviations[j] = 0.0;
          scans[j].gap_weight += weight;
          ++scans[j].gaps;
        }
      }
      simd.add_powers(deviations, weight, count, linear.data(), square.data());
    }
    for (Index j = 0; j < count; ++j) {
      scans[j].linear += linear[j];
      scans[j].square += square[j];
    }
  });
}

}  // namespace

void Storage::gather(Index line, const Index* positions, Index count, double* out) const {
  for (Index i = 0; i < count; ++i) out[i] = *read(line, {positions[i], 1}, out + i);
}

void Storage::scan(const Table& table, bool first, std::vector<Scan>& scans) const {
  const Index step = table.is_transposed() ? std::clamp<Index>(ceil_div(table.cols(), 16), 64, 512)
                                           : ceil_div(kReadTaskEntries, table.rows());
  parallel_pieces({0, table.cols()}, step, [&](Range columns) {
    for (Index j = columns.first; j < columns.end(); ++j) {
      double scratch[kGuessLength];
      const Index count = std::min(table.rows(), kGuessLength);
      if (first) scans[j].shift = guess_mean(table.read(j, {0, count}, scratch), count);
      if (!table.is_transposed()) scan_line(table, j, scans[j]);
    }
    if (table.is_transposed()) scan_across(table, columns, &scans[columns.first]);
  });
}

std::vector<std::vector<Index>> Storage::gaps(const Table& table) const {
  std::vector<std::vector<Index>> found(table.lines());
  const Index length = table.line_length();
  parallel_pieces({0, table.lines()}, ceil_div(kReadTaskEntries, length + 1), [&](Range piece) {
    double scratch[kValuesPerRead];
    for (Index line = piece.first; line < piece.end(); ++line) {
      for_each_piece({0, length}, kValuesPerRead, [&](Range part) {
        const double* const values = table.read_line(line, part, scratch);
        for (Index i = 0; i < part.size; ++i) {
          if (std::isnan(values[i])) found[line].push_back(part.first + i);
        }
      });
    }
  });
  return found;
}

std::unique_ptr<Data> Storage::data(const Table& table, Scaling scaling) const {
  return std::make_unique<CellData>(table, std::move(scaling));
}

const double* DenseStorage::read(Index line, Range positions, double* scratch) const {
  const Line source = lines_[line];
  if (source.integers == nullptr) return source.reals + positions.first;
  std::transform(source.integers + positions.first, source.integers + positions.end(), scratch,
                 [](int value) { return widen(value); });
  return scratch;
}

void DenseStorage::gather(Index line, const Index* positions, Index count, double* out) const {
  const Line source = lines_[line];
  if (source.integers == nullptr) {
    for (Index i = 0; i < count; ++i) out[i] = source.reals[positions[i]];
  } else {
    for (Index i = 0; i < count; ++i) out[i] = widen(source.integers[positions[i]]);
  }
}

}  // namespace loadstone
