#include "data/sparse_gram.h"

#include <numeric>

#include "linalg/product.h"
#include "runtime/parallel.h"

// Column j of the lower triangle of S'S is the sum, over the entries s_ij, of
// s_ij times the rest of row i. Rows and columns are those of A here.
namespace loadstone {
namespace {

// Some rows of A, stored row by row, and for each column where its entries are.
class Panel {
 public:
  void load(const SparseParts& parts, Side side, Range rows, Index order) {
    std::vector<std::uint32_t> row_starts(rows.size + 1);
    column_starts_.assign(order + 1, 0);
    parts.for_each_entry(side, rows, [&](Index row, Index column, double /*value*/) {
      ++row_starts[row + 1];
      ++column_starts_[column + 1];
    });
    std::partial_sum(row_starts.begin(), row_starts.end(), row_starts.begin());
    std::partial_sum(column_starts_.begin(), column_starts_.end(), column_starts_.begin());
    columns_.resize(row_starts.back());
    values_.resize(row_starts.back());
    rests_.resize(row_starts.back());
    std::vector<std::uint32_t> row_next = row_starts;
    std::vector<std::uint32_t> column_next = column_starts_;
    parts.for_each_entry(side, rows, [&](Index row, Index column, double value) {
      const std::uint32_t position = row_next[row]++;
      columns_[position] = static_cast<std::uint16_t>(column);
      values_[position] = value;
      rests_[column_next[column]++] = {position, row_starts[row + 1]};
    });
  }

  // `sums` must be zero, and is left so.
  void add_column(Index j, double* sums, const View& out) const {
    // Sums of at most 256 terms round no worse than the tile's do.
    const Range all{column_starts_[j], column_starts_[j + 1] - column_starts_[j]};
    for_each_piece(all, 256, [&](Range entries) {
      for (Index entry = entries.first; entry < entries.end(); ++entry) {
        prefetch(rests_[std::min(entry + 2, all.end() - 1)]);
        const Rest rest = rests_[entry];
        const double value = values_[rest.begin];
#pragma GCC unroll 4
        for (Index e = rest.begin; e < rest.end; ++e) sums[columns_[e]] += value * values_[e];
      }
      const double minus_one = -1.0;
      kernels().subtract_product(sums + j, 0, out.rows - j, 1, &minus_one, &out(j, j));
      std::fill(sums + j, sums + out.rows, 0.0);
    });
  }

 private:
  // An entry and those after it in its row.
  struct Rest {
    std::uint32_t begin;
    std::uint32_t end;
  };

  void prefetch(Rest rest) const {
    __builtin_prefetch(&columns_[rest.begin]);
    for (Index e = rest.begin; e < std::min(rest.end, rest.begin + 32); e += 8)
      __builtin_prefetch(&values_[e]);
  }

  std::vector<std::uint16_t> columns_;
  std::vector<double> values_;
  std::vector<Rest> rests_;
  std::vector<std::uint32_t> column_starts_;
};

// Cuts the rows of A into panels of about `size` entries.
std::vector<Range> cut_panels(const SparseParts& parts, Side side, Index height, Index size) {
  std::vector<std::uint32_t> counts(height);
  parts.for_each_entry(side, {0, height},
                       [&](Index row, Index /*column*/, double /*value*/) { ++counts[row]; });
  std::vector<Range> panels{{0, 0}};
  Index held = 0;
  for (Index row = 0; row < height; ++row) {
    if (held >= size) {
      panels.push_back({row, 0});
      held = 0;
    }
    held += counts[row];
    ++panels.back().size;
  }
  return panels;
}

// With A = S - u w', A'A = S'S - w b' - b w', where b = S'u - (u'u / 2) w.
void correct_for_center(const SparseParts& parts, Side side, const View& out) {
  const std::vector<double>& u = parts.u(side);
  const std::vector<double>& w = parts.w(side);
  std::vector<Extended> sums(w.size());
  parts.for_each_entry(side, {0, u.size()}, [&](Index row, Index column, double value) {
    sums[column].add(value * u[row]);
  });
  Extended square;
  for (const double value : u) square = square.plus(value * value);
  std::vector<double> b(w.size());
  for (Index j = 0; j < b.size(); ++j) b[j] = sums[j].value() - 0.5 * square.high * w[j];
  for (Index j = 0; j < b.size(); ++j) {
    for (Index i = j; i < b.size(); ++i) out(i, j) -= w[i] * b[j] + b[i] * w[j];
  }
}

}  // namespace

double sparse_gram(const SparseParts& parts, Side side, const View& out) {
  const Index order = out.rows;
  const Index height = parts.height(side);
  const Index panel_size = std::max(Index{1} << 18U, order * order / 16);
  out.fill(0.0);
  Panel panel;
  for (const Range rows : cut_panels(parts, side, height, panel_size)) {
    panel.load(parts, side, rows, order);
    parallel_pieces({0, order}, 16, [&](Range columns) {
      std::vector<double> sums(order);
      for (Index j = columns.first; j < columns.end(); ++j) panel.add_column(j, sums.data(), out);
    });
  }
  const double uncentered_error = gram_error(out);
  correct_for_center(parts, side, out);
  mirror_lower(out);
  return std::max(uncentered_error, gram_error(out));
}

}  // namespace loadstone
