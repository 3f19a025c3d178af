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

// The cross-product about c is F'F + n (mean - c)(mean - c)'.
arma::mat rows_about_center(const Summary& summary, const Scaling& scaling) {
  const Index height = summary.factor.n_rows;
  arma::mat rows(height + 1, scaling.center.size(), arma::fill::none);
  for (Index j = 0; j < rows.n_cols; ++j) {
    std::copy_n(summary.factor.colptr(j), height, rows.colptr(j));
    rows.at(height, j) = std::sqrt(summary.count) * summary.means[j].minus(scaling.center[j]);
  }
  return rows;
}

Scaling without_center(Scaling scaling) {
  std::fill(scaling.center.begin(), scaling.center.end(), Extended{});
  scaling.removes_means = false;
  return scaling;
}

}  // namespace

Moments Summary::moments(Index cols) const {
  Moments result{count, means, std::vector<double>(cols)};
  result.means.resize(cols);
  std::vector<double> column(factor.n_rows);
  for (Index j = 0; j < cols; ++j) {
    const double unit = column_unit(factor.colptr(j), factor.n_rows);
    for (Index i = 0; i < factor.n_rows; ++i) column[i] = factor.at(i, j) * (1.0 / unit);
    result.norms[j] = length(column.data(), column.size()) * unit;
  }
  return result;
}

Summary summarize(const Table& table) {
  const Moments moments = column_moments(table);
  const Index p = table.cols();
  if (table.rows() < 2) return {moments.count, moments.means, arma::mat(0, p)};
  // Columns of equal length keep their digits whichever scaling the fit will use.
  ScalingRequest request{true, false, {}, moments.norms};
  std::replace(request.given_scale.begin(), request.given_scale.end(), 0.0, 1.0);
  const Scaling scaling = plan_scaling(moments, request);
  const auto data = make_data(table, scaling);
  arma::mat factor = table.rows() < p ? to_matrix(*data) : unit_column_factor(*data);
  for (Index j = 0; j < p; ++j) View(factor).scale_column(j, moments.norms[j] * scaling.unit);
  return {moments.count, moments.means, std::move(factor)};
}

Summary summarize(double count, std::vector<Extended> means, const arma::mat& factor) {
  return {count, std::move(means), stack(arma::mat(0, factor.n_cols), factor)};
}

Summary merge(const Summary& a, const Summary& b) {
  if (a.factor.n_rows < b.factor.n_rows) return merge(b, a);
  if (a.count == 0.0) return b;
  if (b.count == 0.0) return a;
  // The cross-product gains (n_a n_b / n) (mean_b - mean_a)(mean_b - mean_a)'.
  Summary merged{a.count + b.count, a.means, {}};
  const double share = b.count / merged.count;
  arma::mat rows(b.factor.n_rows + 1, b.factor.n_cols, arma::fill::none);
  for (Index j = 0; j < rows.n_cols; ++j) {
    const double gap = b.means[j].minus(a.means[j]);
    merged.means[j] = a.means[j].plus(share * gap);
    rows.at(0, j) = std::sqrt(a.count * share) * gap;
    std::copy_n(b.factor.colptr(j), b.factor.n_rows, rows.colptr(j) + 1);
  }
  merged.factor = stack(a.factor, rows);
  return merged;
}

SummaryData::SummaryData(const Summary& summary, Index cols, const ScalingRequest& request)
    : scaling_(plan_scaling(summary.moments(cols), request)),
      rows_(rows_about_center(summary, scaling_)),
      table_(rows_.memptr(), rows_.n_rows, rows_.n_cols),
      row_scaling_(without_center(scaling_)),
      data_(table_, row_scaling_) {}

}  // namespace loadstone
