#include "data/summary.h"

#include "linalg/cholesky.h"
#include "linalg/householder.h"
#include "runtime/random.h"

namespace loadstone {
namespace {

// A power of two near the largest entry, by which a column divides exactly.
double column_unit(const double* values, Index count) {
  double largest = 0.0;
  for (Index i = 0; i < count; ++i) largest = std::max(largest, std::abs(values[i]));
  return binary_unit(largest);
}

// Estimates the least singular value of R by inverse iteration.
double least_singular_value(const View& r) {
  constexpr Index kSteps = 6;
  const Index n = r.rows;
  std::vector<double> x(n);
  PrivateRandom(0).fill(x.data(), n);
  for (Index step = 0; step < kSteps; ++step) {
    View(x.data(), n, 1).scale_column(0, 1.0 / length(x.data(), n));
    solve_cholesky(r, x.data());
  }
  return 1.0 / std::sqrt(length(x.data(), n));
}

// The triangular factor of columns of length one or zero. Cholesky's is three
// times as fast to get as Householder's, and as good while it is well conditioned.
arma::mat unit_column_factor(const Data& data) {
  constexpr double kWellConditioned = 0.02;
  arma::mat g(data.cols(), data.cols(), arma::fill::none);
  data.gram(Side::kTall, g);
  for (Index j = 0; j < g.n_cols; ++j) {
    if (g.at(j, j) == 0.0) g.at(j, j) = 1.0;
  }
  if (cholesky(g) && least_singular_value(g) >= kWellConditioned) return g;
  return triangular_factor(data);
}

// A factor for the rows of `upper`, which is triangular if square, and of `lower`.
arma::mat stack(const arma::mat& upper, const arma::mat& lower) {
  const Index p = upper.n_cols;
  if (upper.n_rows + lower.n_rows < p) return arma::join_cols(upper, lower);
  const bool triangular = upper.n_rows == p;
  arma::mat r = triangular ? upper : arma::mat(p, p, arma::fill::zeros);
  arma::mat rows = triangular ? lower : arma::mat(arma::join_cols(upper, lower));
  std::vector<double> units(p);
  for (Index j = 0; j < p; ++j) {
    units[j] = std::max(column_unit(r.colptr(j), j + 1), column_unit(rows.colptr(j), rows.n_rows));
    View(r).scale_column(j, 1.0 / units[j]);
    View(rows).scale_column(j, 1.0 / units[j]);
  }
  append_rows(rows, r);
  for (Index j = 0; j < p; ++j) View(r).scale_column(j, units[j]);
  return r;
}

// A few rows with the cross-product of many. They are centred already.
class FactorData final : public Data {
 public:
  FactorData(std::shared_ptr<const arma::mat> rows, Scaling scaling)
      : Data(dense_table(rows->memptr(), rows->n_rows, rows->n_cols), std::move(scaling)),
        rows_(std::move(rows)) {}

  Segment segment(Index line, Range positions, double* /*scratch*/) const override {
    return {rows_->colptr(line) + positions.first, 0.0, scaling().factor[line]};
  }

 private:
  std::shared_ptr<const arma::mat> rows_;
};

class SummaryStorage final : public Storage {
 public:
  explicit SummaryStorage(std::shared_ptr<const Summary> summary) : summary_(std::move(summary)) {}

  Index lines() const override { return summary_->means.size(); }
  Index line_length() const override { return static_cast<Index>(summary_->size.count); }
  const double* read(Index /*line*/, Range /*positions*/, double* /*scratch*/) const override {
    throw Failure("summarized");
  }

  ColumnMoments moments(const Table& table) const override {
    const arma::mat& factor = summary_->factor;
    ColumnMoments result{summary_->size, {}, {}, {}};
    std::vector<double> column(factor.n_rows);
    for (Index j = 0; j < table.cols(); ++j) {
      const Index line = table.stored_lines()[j];
      const double unit = column_unit(factor.colptr(line), factor.n_rows);
      for (Index i = 0; i < factor.n_rows; ++i) column[i] = factor.at(i, line) * (1.0 / unit);
      result.means.push_back(summary_->means[line]);
      result.norms.push_back(length(column.data(), column.size()) * unit);
    }
    return result;
  }

  // The cross-product about c is F'F + n (mean - c)(mean - c)'.
  std::unique_ptr<Data> data(const Table& table, Scaling scaling) const override {
    const Index height = summary_->factor.n_rows;
    if (scaling.clips()) throw Failure("summarized");
    if (height + 1 < std::min(table.rows(), table.cols())) throw Failure("corrupt");
    const auto rows = std::make_shared<arma::mat>(height + 1, table.cols(), arma::fill::none);
    for (Index j = 0; j < table.cols(); ++j) {
      const Index line = table.stored_lines()[j];
      std::copy_n(summary_->factor.colptr(line), height, rows->colptr(j));
      rows->at(height, j) =
          std::sqrt(summary_->size.weight) * summary_->means[line].minus(scaling.center[j]);
    }
    return std::make_unique<FactorData>(rows, std::move(scaling));
  }

 private:
  std::shared_ptr<const Summary> summary_;
};

// 1 where a table has a gap, and 0 elsewhere.
class GapStorage final : public Storage {
 public:
  explicit GapStorage(Table table) : table_(std::move(table)) {}

  Index lines() const override { return table_.cols(); }
  Index line_length() const override { return table_.rows(); }
  const double* read(Index line, Range positions, double* scratch) const override {
    const double* const values = table_.read(line, positions, scratch);
    for (Index i = 0; i < positions.size; ++i) scratch[i] = std::isnan(values[i]) ? 1.0 : 0.0;
    return scratch;
  }

 private:
  Table table_;
};

// Adds `change` to the fill of variable j.
void refill(Summary& summary, Index j, double change) {
  const Index variable = summary.means.size() / 2 + j;
  summary.means[variable] = summary.means[variable].plus(change * summary.means[j].high);
  summary.factor.col(variable) += change * summary.factor.col(j);
}

}  // namespace

Summary summarize(const Table& table) {
  if (table.is_weighted()) {
    const std::vector<Index> rows = weighty_rows(table);
    if (rows.size() < table.rows()) return summarize(table.select_rows(rows));
  }
  const ColumnMoments moments = column_moments(table);
  const Index p = table.cols();
  if (table.rows() < 2) return {moments.size, moments.means, arma::mat(0, p)};
  const auto data = make_data(table, unit_length_scaling(moments));
  arma::mat factor = data->rows() < p ? to_matrix(*data) : unit_column_factor(*data);
  for (Index j = 0; j < p; ++j)
    View(factor).scale_column(j, moments.norms[j] * data->scaling().unit);
  return {moments.size, moments.means, std::move(factor)};
}

Summary summarize(const SampleSize& size, std::vector<Extended> means, const arma::mat& factor) {
  return {size, std::move(means), stack(arma::mat(0, factor.n_cols), factor)};
}

Summary merge(const Summary& a, const Summary& b) {
  if (a.factor.n_rows < b.factor.n_rows) return merge(b, a);
  if (a.size.count == 0.0) return b;
  if (b.size.count == 0.0) return a;
  // The cross-product gains (n_a n_b / n) (mean_b - mean_a)(mean_b - mean_a)'.
  const SampleSize size{a.size.count + b.size.count, a.size.weight + b.size.weight,
                        a.size.weight_squares + b.size.weight_squares};
  Summary merged{size, a.means, {}};
  const double share = b.size.weight / size.weight;
  arma::mat rows(b.factor.n_rows + 1, b.factor.n_cols, arma::fill::none);
  for (Index j = 0; j < rows.n_cols; ++j) {
    const double gap = b.means[j].minus(a.means[j]);
    merged.means[j] = a.means[j].plus(share * gap);
    rows.at(0, j) = std::sqrt(a.size.weight * share) * gap;
    std::copy_n(b.factor.colptr(j), b.factor.n_rows, rows.colptr(j) + 1);
  }
  merged.factor = stack(a.factor, rows);
  return merged;
}

Summary summarize_filled(const Table& table) {
  const Table gaps = Table(std::make_shared<const GapStorage>(table)).weighted_like(table);
  return summarize(side_by_side(gaps, table.filled(observed_moments(table).rounded_means())));
}

Summary merge_filled(Summary a, Summary b) {
  const Index p = a.means.size() / 2;
  for (Index j = 0; j < p; ++j) {
    const double in_a = a.size.weight * (1.0 - a.means[j].high);
    const double in_b = b.size.weight * (1.0 - b.means[j].high);
    if (!(in_a + in_b > 0.0)) continue;
    const double gap = b.means[p + j].minus(a.means[p + j]);
    refill(a, j, gap * (in_b / (in_a + in_b)));
    refill(b, j, -gap * (in_a / (in_a + in_b)));
  }
  return merge(a, b);
}

std::shared_ptr<const Storage> summary_storage(std::shared_ptr<const Summary> summary) {
  return std::make_shared<const SummaryStorage>(std::move(summary));
}

}  // namespace loadstone
