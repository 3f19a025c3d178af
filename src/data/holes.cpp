#include "data/holes.h"

#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

template <class Visit>
void for_each_value(const Table& table, Index column, const Visit& visit) {
  constexpr Index kChunk = 2048;
  double scratch[kChunk];
  for_each_piece({0, table.rows()}, kChunk, [&](Range rows) {
    const double* const values = table.read(column, rows, scratch);
    for (Index i = 0; i < rows.size; ++i) visit(rows.first + i, values[i]);
  });
}

}  // namespace

Holes::Holes(const Table& table) : starts(1, 0) {
  std::vector<std::vector<Index>> found(table.cols());
  parallel_pieces({0, table.cols()}, ceil_div(Index{1} << 16U, table.rows() + 1), [&](Range cols) {
    for (Index j = cols.first; j < cols.end(); ++j) {
      for_each_value(table, j, [&](Index row, double value) {
        if (std::isnan(value)) found[j].push_back(row);
      });
    }
  });
  for (const std::vector<Index>& column : found) {
    rows.insert(rows.end(), column.begin(), column.end());
    starts.push_back(rows.size());
  }
}

std::vector<double> mean_fill(const Table& table, const Holes& holes,
                              const std::vector<double>& weights) {
  std::vector<double> fill(holes.size());
  for (Index j = 0; j < table.cols(); ++j) {
    const Range mine = holes.of_column(j);
    if (mine.size == 0) continue;
    checkpoint();
    Index count = 0;
    double anchor = 0.0;
    double sum = 0.0;
    double total_weight = 0.0;
    for_each_value(table, j, [&](Index row, double value) {
      if (std::isinf(value)) throw Failure("infinite", j, row);
      const double weight = weights.empty() ? 1.0 : weights[row];
      if (std::isnan(value) || weight == 0.0) return;
      if (count++ == 0) anchor = value;
      sum += weight * (value - anchor);
      total_weight += weight;
    });
    if (count < 2) throw Failure("unobserved", j);
    std::fill_n(&fill[mine.first], mine.size, anchor + sum / total_weight);
  }
  return fill;
}

FilledTable::FilledTable(std::shared_ptr<const Table> table, Holes holes, std::vector<double> fill)
    : table_(std::move(table)), holes_(std::move(holes)), fill_(std::move(fill)) {
  if (fill_.size() != holes_.size()) throw Failure("corrupt");
}

const double* FilledTable::read(Index column, Range rows, double* scratch) const {
  const double* const values = table_->read(column, rows, scratch);
  const Index* const all = holes_.rows.data();
  const Index* const last = all + holes_.starts[column + 1];
  const Index* hole = std::lower_bound(all + holes_.starts[column], last, rows.first);
  if (hole == last || *hole >= rows.end()) return values;
  if (values != scratch) std::copy_n(values, rows.size, scratch);
  for (; hole != last && *hole < rows.end(); ++hole) {
    scratch[*hole - rows.first] = fill_[static_cast<Index>(hole - all)];
  }
  return scratch;
}

}  // namespace loadstone
