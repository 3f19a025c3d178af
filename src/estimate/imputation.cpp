#include "estimate/imputation.h"

#include <numeric>

#include "data/holes.h"
#include "linalg/cholesky.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"
#include "solver/leading.h"

namespace loadstone {
namespace {

// The holes of each row.
class RowHoles {
 public:
  struct Hole {
    Index number;
    Index column;
  };

  RowHoles(const Holes& holes, Index rows) : starts_(rows + 1), holes_(holes.size()) {
    for (const Index row : holes.rows) ++starts_[row + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<Index> next = starts_;
    for (Index j = 0; j + 1 < holes.starts.size(); ++j) {
      for (Index h = holes.starts[j]; h < holes.starts[j + 1]; ++h)
        holes_[next[holes.rows[h]]++] = {h, j};
    }
  }

  Index count(Index row) const { return starts_[row + 1] - starts_[row]; }
  Hole at(Index row, Index i) const { return holes_[starts_[row] + i]; }

 private:
  std::vector<Index> starts_;
  std::vector<Hole> holes_;
};

// With W = V sqrt(1 - noise_share), the holes m of a row solve
//   x_m = W_m (g + W_m'x_m),  g = W_o'x_o,
// as a system in x_m or in the bracket, whichever is smaller. `w` is W_m'.
void solve_row(const View& w, double* g, double* system, double* x) {
  // A row with too few values is singular; this picks its shortest solution.
  constexpr double kRidge = 1e-12;
  const Kernels& simd = kernels();
  const Index order = std::min(w.rows, w.cols);
  const View matrix(system, order, order);
  matrix.fill(0.0);
  const bool in_holes = w.cols <= w.rows;
  for (Index i = 0; i < w.cols; ++i) {
    if (in_holes) {
      simd.project(w.data, w.stride, w.rows, i + 1, w.column(i), matrix.column(i));
      matrix.scale_column(i, -1.0);
    } else {
      simd.subtract_outer(system, order, order, order, w.column(i), w.column(i));
    }
  }
  for (Index i = 0; i < order; ++i) matrix(i, i) += 1.0 + kRidge;
  if (!cholesky(matrix)) throw Failure("factorization");
  if (!in_holes) solve_cholesky(matrix, g);
  simd.project(w.data, w.stride, w.rows, w.cols, g, x);
  if (in_holes) solve_cholesky(matrix, x);
}

// New values for the holes, from those in place.
std::vector<double> refill(const Table& table, const std::vector<double>& values,
                           const RowHoles& holes, const Scaling& scaling, const RowModel& model) {
  const Index k = model.vectors.n_cols;
  arma::mat weights = model.vectors;
  for (Index j = 0; j < k; ++j)
    View(weights).scale_column(j, std::sqrt(1.0 - model.noise_share[j]));
  const arma::mat by_variable = weights.t();
  arma::mat projections = uninitialized(table.rows(), k);
  data_like(table, scaling)->multiply(Side::kTall, weights, projections);
  const double limit = scaling.clip / scaling.unit;
  std::vector<double> fill(values.size());
  parallel_pieces({0, table.rows()}, 480, [&](Range rows) {
    Index most = 0;
    for (Index row = rows.first; row < rows.end(); ++row) most = std::max(most, holes.count(row));
    if (most == 0) return;
    arma::mat projected = to_matrix(Operand(projections).row_block(rows).t());
    arma::mat w(k, most);
    std::vector<double> system(std::min(k, most) * std::min(k, most));
    std::vector<double> x(most);
    for (Index row = rows.first; row < rows.end(); ++row) {
      const Index count = holes.count(row);
      if (count == 0) continue;
      for (Index i = 0; i < count; ++i) {
        const auto [number, j] = holes.at(row, i);
        std::copy_n(by_variable.colptr(j), k, w.colptr(i));
        x[i] = std::clamp(Extended{values[number]}.minus(scaling.center[j]) * scaling.factor[j],
                          -limit, limit);
      }
      double* const g = projected.colptr(row - rows.first);
      kernels().subtract_product(w.memptr(), k, k, count, x.data(), g);
      solve_row(View(w).column_block({0, count}), g, system.data(), x.data());
      for (Index i = 0; i < count; ++i) {
        const auto [number, j] = holes.at(row, i);
        const double value = scaling.center[j].plus(x[i] * scaling.scale[j] * scaling.unit).high;
        fill[number] = count < table.cols() ? value : arma::datum::nan;
      }
    }
  });
  return fill;
}

RowModel fit_model(const Data& data, Index k) {
  RowModel model{arma::mat(data.cols(), k), arma::vec(k)};
  arma::mat scores(data.rows(), k, arma::fill::none);
  const arma::vec squares =
      arma::square(find_leading(data, 1e-11, "auto", model.vectors, scores).values);
  const Index rank = std::min(data.rows() - (data.scaling().removes_means ? 1 : 0), data.cols());
  model.noise_share = noise_shares(squares, data.scaling().sum_of_squares(), rank);
  return model;
}

// The largest step in standard deviations, beyond the rounding of the values.
double largest_change(const Holes& holes, const ColumnMoments& moments,
                      const std::vector<double>& before, const std::vector<double>& after) {
  double largest = 0.0;
  for (Index j = 0; j < moments.norms.size(); ++j) {
    const double sd = moments.norms[j] / std::sqrt(moments.size.weight);
    for (Index h = holes.starts[j]; h < holes.starts[j + 1] && sd > 0.0; ++h) {
      const double step = std::abs(after[h] - before[h]) - 4.0 * kEpsilon * std::abs(after[h]);
      largest = std::max(largest, step / sd);
    }
  }
  return largest;
}

}  // namespace

arma::vec noise_shares(const arma::vec& variances, double total, Index dimensions) {
  const Index k = variances.n_elem;
  const double rest = std::max(total - arma::accu(variances), 0.0);
  const double noise = rest / static_cast<double>(std::max(dimensions, k + 1) - k);
  arma::vec shares(k);
  for (Index j = 0; j < k; ++j) shares[j] = variances[j] > noise ? noise / variances[j] : 1.0;
  return shares;
}

Table complete_rows(const Table& table, const Scaling& scaling, const RowModel& model) {
  if (model.vectors.n_rows != table.cols() || model.vectors.n_cols != model.noise_share.n_elem)
    throw Failure("altered");
  const Holes holes(table);
  if (holes.size() == 0) return table;
  std::vector<double> centers(table.cols());
  for (Index j = 0; j < table.cols(); ++j) centers[j] = scaling.center[j].high;
  return table.filled(holes, refill(table.filled(centers), holes.spread(centers),
                                    RowHoles(holes, table.rows()), scaling, model));
}

Prepared Imputation::prepare(const Table& table, const ScalingRequest& request) const {
  constexpr double kTolerance = 1e-9;
  constexpr Index kMaxIterations = 10000;
  const Holes holes(table);
  const RowHoles by_row(holes, table.rows());
  std::vector<double> fill = holes.spread(checked_observed_moments(table).rounded_means());
  for (Index iteration = 1; iteration <= kMaxIterations; ++iteration) {
    checkpoint();
    const Table filled = table.filled(holes, fill);
    const ColumnMoments moments = column_moments(filled);
    Prepared result = prepare_moments(filled, moments, request);
    const RowModel model = fit_model(*result.data, k_);
    std::vector<double> next = refill(filled, fill, by_row, result.data->scaling(), model);
    const double change = largest_change(holes, moments, fill, next);
    if (change <= kTolerance) {
      result.completion = [model] { return Completion{{}, model}; };
      result.notes = {{"iterations", {static_cast<double>(iteration)}},
                      {"change", {change}},
                      {"cells", std::move(fill)}};
      return result;
    }
    fill = std::move(next);
  }
  throw Failure("imputation");
}

}  // namespace loadstone
