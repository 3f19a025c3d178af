#include "data/table.h"

#include <functional>
#include <numeric>

#include "data/extended.h"
#include "data/holes.h"
#include "runtime/failure.h"

namespace loadstone {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

class SideBySide final : public Storage {
 public:
  SideBySide(Table left, Table right) : left_(std::move(left)), right_(std::move(right)) {}

  Index lines() const override { return left_.cols() + right_.cols(); }
  Index line_length() const override { return left_.rows(); }
  const double* read(Index line, Range positions, double* scratch) const override {
    return line < left_.cols() ? left_.read(line, positions, scratch)
                               : right_.read(line - left_.cols(), positions, scratch);
  }

 private:
  Table left_;
  Table right_;
};

}  // namespace

// By stored variable and stored observation, so that any further choice finds it.
struct Table::Fill {
  using Cell = std::pair<Index, double>;
  std::vector<double> by_variable;
  std::vector<std::vector<Cell>> cells;
};

bool Choice::is_increasing() const {
  return is_all() || std::adjacent_find(chosen_->begin(), chosen_->end(), std::greater_equal<>()) ==
                         chosen_->end();
}

Choice Choice::select(const std::vector<Index>& which) const {
  if (std::any_of(which.begin(), which.end(), [&](Index i) { return i >= size_; }))
    throw Failure("corrupt");
  if (which.size() == size_ &&
      std::adjacent_find(which.begin(), which.end(), std::greater_equal<>()) == which.end()) {
    return *this;
  }
  Choice result(which.size());
  result.chosen_ =
      std::make_shared<const std::vector<Index>>(is_all() ? which : pick(*chosen_, which));
  return result;
}

Table::Table(std::shared_ptr<const Storage> storage, bool transposed)
    : storage_(std::move(storage)),
      transposed_(transposed),
      rows_(transposed ? storage_->lines() : storage_->line_length()),
      columns_(stored_variables()) {}

Table Table::select_rows(const std::vector<Index>& which) const {
  Table result = *this;
  result.rows_ = rows_.select(which);
  if (is_weighted()) {
    result.weights_ = std::make_shared<const Weights>(
        Weights{pick(weights_->total, which), pick(weights_->copies, which)});
  }
  return result;
}

Table Table::select_columns(const std::vector<Index>& which) const {
  Table result = *this;
  result.columns_ = columns_.select(which);
  return result;
}

Table Table::weighted(std::vector<double> weights) const {
  if (!weights.empty() && weights.size() != rows()) throw Failure("corrupt");
  Table result = *this;
  result.weights_ =
      weights.empty() ? nullptr : std::make_shared<const Weights>(Weights{std::move(weights), {}});
  return result;
}

Table Table::repeated(const std::vector<double>& copies) const {
  if (copies.size() != rows()) throw Failure("corrupt");
  Weights weights{copies, copies};
  for (Index i = 0; i < rows() && is_weighted(); ++i) {
    weights.total[i] *= weight(i);
    weights.copies[i] *= this->copies(i);
  }
  Table result = *this;
  result.weights_ = std::make_shared<const Weights>(std::move(weights));
  return result;
}

Table Table::weighted_like(const Table& other) const {
  if (other.rows() != rows()) throw Failure("corrupt");
  Table result = *this;
  result.weights_ = other.weights_;
  return result;
}

Table Table::filled(const std::vector<double>& by_column) const {
  if (by_column.size() != cols()) throw Failure("altered");
  Fill fill{std::vector<double>(stored_variables(), kMissing), {}};
  for (Index j = 0; j < cols(); ++j) fill.by_variable[columns_[j]] = by_column[j];
  Table result = *this;
  result.fill_ = std::make_shared<const Fill>(std::move(fill));
  return result;
}

Table Table::filled(const Holes& holes, const std::vector<double>& values) const {
  if (values.size() != holes.size()) throw Failure("corrupt");
  if (values.empty()) return *this;
  Fill fill{{}, std::vector<std::vector<Fill::Cell>>(stored_variables())};
  const bool sorted = rows_.is_increasing();
  for (Index j = 0; j < cols(); ++j) {
    std::vector<Fill::Cell>& cells = fill.cells[columns_[j]];
    const Range mine = holes.of_column(j);
    cells.resize(mine.size);
    for (Index h = 0; h < mine.size; ++h)
      cells[h] = {rows_[holes.rows[mine.first + h]], values[mine.first + h]};
    if (sorted) continue;
    std::sort(cells.begin(), cells.end(),
              [](const Fill::Cell& a, const Fill::Cell& b) { return a.first < b.first; });
  }
  Table result = *this;
  result.fill_ = std::make_shared<const Fill>(std::move(fill));
  return result;
}

bool Table::fills_cells() const { return is_filled() && !fill_->cells.empty(); }

double Table::fill(Index row, Index column) const {
  if (!is_filled()) return kMissing;
  if (fill_->cells.empty()) return fill_->by_variable[columns_[column]];
  const std::vector<Fill::Cell>& cells = fill_->cells[columns_[column]];
  const auto found = std::lower_bound(cells.begin(), cells.end(), rows_[row],
                                      [](const Fill::Cell& c, Index i) { return c.first < i; });
  return found != cells.end() && found->first == rows_[row] ? found->second : kMissing;
}

SampleSize Table::size() const {
  if (!is_weighted()) return SampleSize::of_rows(static_cast<double>(rows()));
  double count = 0.0;
  Extended total;
  Extended squares;
  for (Index i = 0; i < rows(); ++i) {
    if (weight(i) == 0.0) continue;
    count += copies(i);
    total.add(weight(i));
    squares.add(weight(i) / copies(i) * weight(i));
  }
  return {count, total.value(), squares.value()};
}

const double* Table::read(Index column, Range rows, double* scratch) const {
  if (!transposed_) return read_line(column, rows, scratch);
  for (Index i = 0; i < rows.size; ++i)
    scratch[i] = *read_line(rows.first + i, {column, 1}, scratch + i);
  return scratch;
}

const double* Table::read_line(Index line, Range positions, double* scratch) const {
  const Choice& chosen = stored_positions();
  const double* values = scratch;
  if (chosen.is_all()) {
    values = storage_->read(stored_lines()[line], positions, scratch);
  } else {
    storage_->gather(stored_lines()[line], chosen.data() + positions.first, positions.size,
                     scratch);
  }
  if (!is_filled()) return values;
  for (Index i = 0; i < positions.size; ++i) {
    const Index position = positions.first + i;
    scratch[i] = !std::isnan(values[i]) ? values[i]
                 : transposed_          ? fill(line, position)
                                        : fill(position, line);
  }
  return scratch;
}

Table dense_table(const View& matrix) {
  std::vector<DenseStorage::Line> lines(matrix.cols);
  for (Index j = 0; j < matrix.cols; ++j) lines[j] = {matrix.column(j), nullptr};
  return Table(std::make_shared<const DenseStorage>(matrix.rows, std::move(lines)));
}

Table dense_table(const double* matrix, Index rows, Index cols) {
  return dense_table(View(const_cast<double*>(matrix), rows, cols));
}

Table side_by_side(const Table& left, const Table& right) {
  return Table(std::make_shared<const SideBySide>(left, right)).weighted_like(left);
}

std::vector<Index> weighty_rows(const Table& table) {
  std::vector<Index> rows;
  for (Index i = 0; i < table.rows(); ++i) {
    if (table.weight(i) > 0.0) rows.push_back(i);
  }
  return rows;
}

std::vector<Index> indices(Range range) {
  std::vector<Index> list(range.size);
  std::iota(list.begin(), list.end(), range.first);
  return list;
}

}  // namespace loadstone
