#include "data/table.h"

#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

double widen(int value) {
  return value == std::numeric_limits<int>::min() ? std::numeric_limits<double>::quiet_NaN()
                                                  : value;
}

}  // namespace

void Table::gather(Index column, const Index* rows, Index count, double* out) const {
  for (Index i = 0; i < count; ++i) out[i] = *read(column, {rows[i], 1}, out + i);
}

DenseTable::DenseTable(Index rows, std::vector<Column> columns)
    : rows_(rows), columns_(std::move(columns)) {}

DenseTable::DenseTable(const double* matrix, Index rows, Index cols) : rows_(rows), columns_(cols) {
  for (Index j = 0; j < cols; ++j) columns_[j] = {matrix + j * rows, nullptr};
}

const double* DenseTable::read(Index column, Range rows, double* scratch) const {
  const Column source = columns_[column];
  if (source.integers == nullptr) return source.reals + rows.first;
  std::transform(source.integers + rows.first, source.integers + rows.end(), scratch,
                 [](int value) { return widen(value); });
  return scratch;
}

void DenseTable::gather(Index column, const Index* rows, Index count, double* out) const {
  const Column source = columns_[column];
  if (source.integers == nullptr) {
    for (Index i = 0; i < count; ++i) out[i] = source.reals[rows[i]];
  } else {
    for (Index i = 0; i < count; ++i) out[i] = widen(source.integers[rows[i]]);
  }
}

SparseTable::SparseTable(Index rows, std::vector<Column> columns)
    : rows_(rows), columns_(std::move(columns)) {
  parallel_pieces({0, columns_.size()}, 256, [&](Range piece) {
    for (Index j = piece.first; j < piece.end(); ++j) {
      const Column& column = columns_[j];
      if (column.size == 0) continue;
      const int* const end = column.rows + column.size;
      if (column.rows[0] < 0 || static_cast<Index>(end[-1]) >= rows_ ||
          std::adjacent_find(column.rows, end, std::greater_equal<>()) != end) {
        throw Failure("corrupt");
      }
    }
  });
}

const double* SparseTable::read(Index column, Range rows, double* scratch) const {
  const Column& source = columns_[column];
  std::fill_n(scratch, rows.size, 0.0);
  for (Index entry = source.rank_of(rows.first); entry < source.size; ++entry) {
    const auto row = static_cast<Index>(source.rows[entry]);
    if (row >= rows.end()) break;
    scratch[row - rows.first] = source.values[entry];
  }
  return scratch;
}

}  // namespace loadstone
