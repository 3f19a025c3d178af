#include "estimate/row_model.h"

#include <numeric>

#include "estimate/preparation.h"
#include "linalg/cholesky.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// With W = V sqrt(1 - noise_share), a row's precision is I - WW', so its holes m solve
//   x_m = W_m (g + W_m'x_m),  g = W_o'x_o,
// as a system in x_m or in the bracket, whichever is smaller.
class RowSystem {
 public:
  RowSystem(Index k, Index most_holes)
      : w_(k, most_holes),
        root_(std::min(k, most_holes), std::min(k, most_holes)),
        inverse_(arma::size(root_)),
        image_(k) {}

  void factor(const arma::mat& by_variable, const RowHoles& holes, Index row) {
    // A row with too few values is singular; this picks its shortest solution.
    constexpr double kRidge = 1e-12;
    count_ = holes.count(row);
    const View matrix = root();
    matrix.fill(0.0);
    for (Index i = 0; i < count_; ++i) {
      std::copy_n(by_variable.colptr(holes.at(row, i).column), k(), w_.colptr(i));
      if (in_holes()) {
        simd_.project(w_.memptr(), k(), k(), i + 1, w_.colptr(i), matrix.column(i));
        matrix.scale_column(i, -1.0);
      } else {
        simd_.subtract_outer(matrix.data, k(), k(), k(), w_.colptr(i), w_.colptr(i));
      }
    }
    for (Index i = 0; i < matrix.cols; ++i) matrix(i, i) += 1.0 + kRidge;
    if (!cholesky(matrix)) throw Failure("factorization");
  }

  // Overwrites g.
  void solve(double* g, double* x) {
    if (!in_holes()) solve_cholesky(root(), g);
    simd_.project(w_.memptr(), k(), k(), count_, g, x);
    if (in_holes()) solve_cholesky(root(), x);
  }

  void invert() {
    const View matrix = root();
    for (Index i = 0; i < matrix.cols; ++i) {
      std::fill_n(inverse_.colptr(i), matrix.rows, 0.0);
      inverse_.at(i, i) = 1.0;
      solve_cholesky(matrix, inverse_.colptr(i));
    }
  }

  // The covariances of hole i with `others`, which include it, after invert():
  //   (I - W_m W_m')^-1 = I + W_m (I - W_m'W_m)^-1 W_m'.
  void covariances(Index i, Range others, double* out) {
    if (in_holes()) {
      std::copy_n(inverse_.colptr(i) + others.first, others.size, out);
      return;
    }
    simd_.project(inverse_.memptr(), k(), k(), k(), w_.colptr(i), image_.memptr());
    simd_.project(w_.colptr(others.first), k(), k(), others.size, image_.memptr(), out);
    out[i - others.first] += 1.0;
  }

 private:
  Index k() const { return w_.n_rows; }
  bool in_holes() const { return count_ <= k(); }
  View root() { return {root_.memptr(), std::min(k(), count_), std::min(k(), count_)}; }

  const Kernels& simd_ = kernels();
  arma::mat w_;  // W_m'
  arma::mat root_;
  arma::mat inverse_;
  arma::vec image_;
  Index count_ = 0;
};

// To the lower triangle of `sum`, or to its one column.
void add_spread(RowSystem& system, const RowHoles& holes, Index row, double weight,
                GapSpread spread, double* scratch, const View& sum) {
  const bool whole = spread == GapSpread::kCovariances;
  const Index count = holes.count(row);
  system.invert();
  for (Index i = 0; i < count; ++i) {
    const Range others{i, whole ? count - i : 1};
    system.covariances(i, others, scratch);
    double* const column = sum.column(whole ? holes.at(row, i).column : 0);
    for (Index h = 0; h < others.size; ++h)
      column[holes.at(row, i + h).column] += weight * scratch[h];
  }
}

}  // namespace

Scaling RowModel::own_scaling() const {
  if (center.size() != scale.size()) throw Failure("altered");
  std::vector<Extended> means(center.size());
  for (Index j = 0; j < means.size(); ++j) means[j] = {center[j]};
  Scaling result = fixed_scaling(std::move(means), scale);
  for (Index j = 0; j < scale.size(); ++j) {
    if (scale[j] == 0.0) result.factor[j] = 0.0;
  }
  return result;
}

arma::vec noise_shares(const arma::vec& variances, double total, Index dimensions) {
  const Index k = variances.n_elem;
  const double rest = std::max(total - arma::accu(variances), 0.0);
  const double noise = rest / static_cast<double>(std::max(dimensions, k + 1) - k);
  arma::vec shares(k);
  for (Index j = 0; j < k; ++j) shares[j] = variances[j] > noise ? noise / variances[j] : 1.0;
  return shares;
}

RowHoles::RowHoles(const Holes& holes, Index rows) : starts_(rows + 1), holes_(holes.size()) {
  for (const Index row : holes.rows) ++starts_[row + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<Index> next = starts_;
  for (Index j = 0; j + 1 < holes.starts.size(); ++j) {
    for (Index h = holes.starts[j]; h < holes.starts[j + 1]; ++h)
      holes_[next[holes.rows[h]]++] = {h, j};
  }
}

Expectation expect_gaps(const Table& table, const RowHoles& holes, const Scaling& scaling,
                        const RowModel& model, GapSpread spread) {
  const Index p = table.cols();
  const Index k = model.vectors.n_cols;
  if (model.vectors.n_rows != p || model.noise_share.n_elem != k || scaling.center.size() != p)
    throw Failure("altered");
  arma::mat weights = model.vectors;
  for (Index j = 0; j < k; ++j)
    View(weights).scale_column(j, std::sqrt(1.0 - model.noise_share[j]));
  const arma::mat by_variable = weights.t();
  // Filled with the centres, the holes add only the centres' low parts, which are taken out below.
  std::vector<double> centers(p);
  for (Index j = 0; j < p; ++j) centers[j] = scaling.center[j].high;
  arma::mat projections = uninitialized(table.rows(), k);
  data_like(table.filled(centers), scaling)->multiply(Side::kTall, weights, projections);

  Expectation result{std::vector<double>(holes.size()),
                     arma::zeros(p, spread == GapSpread::kCovariances ? p : 1)};
  sum_over_slabs(table.rows(), 120, result.spread, [&](Range rows, const View& sum) {
    Index most = 0;
    for (Index row = rows.first; row < rows.end(); ++row) most = std::max(most, holes.count(row));
    RowSystem system(k, most);
    std::vector<double> g(k);
    std::vector<double> x(most);
    for (Index row = rows.first; row < rows.end(); ++row) {
      if (row % 256 == 0) checkpoint();
      const Index count = holes.count(row);
      if (count == 0) continue;
      for (Index c = 0; c < k; ++c) g[c] = projections.at(row, c);
      for (Index i = 0; i < count; ++i) {
        const Index j = holes.at(row, i).column;
        const double low = scaling.center[j].low * scaling.factor[j];
        for (Index c = 0; c < k && low != 0.0; ++c) g[c] += low * by_variable.at(c, j);
      }
      system.factor(by_variable, holes, row);
      system.solve(g.data(), x.data());
      for (Index i = 0; i < count; ++i) {
        const auto [number, j] = holes.at(row, i);
        result.fill[number] = scaling.center[j].plus(x[i] * scaling.scale[j] * scaling.unit).high;
      }
      if (spread != GapSpread::kNone)
        add_spread(system, holes, row, table.weight(row), spread, x.data(), sum);
    }
  });
  if (spread == GapSpread::kCovariances) mirror_lower(result.spread);
  return result;
}

Table complete_rows(const Table& table, const Scaling& scaling, const RowModel& model) {
  const Holes holes(table);
  if (holes.size() == 0) return table;
  const RowHoles by_row(holes, table.rows());
  std::vector<double> fill =
      expect_gaps(table, by_row, model.scale.empty() ? scaling : model.own_scaling(), model,
                  GapSpread::kNone)
          .fill;
  for (Index h = 0; h < fill.size(); ++h) {
    if (by_row.count(holes.rows[h]) == table.cols()) fill[h] = arma::datum::nan;
  }
  return table.filled(holes, fill);
}

}  // namespace loadstone
