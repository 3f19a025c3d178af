#include "solver/dominant.h"

#include "linalg/computed_columns.h"
#include "linalg/orthonormalize.h"
#include "linalg/svd.h"

namespace loadstone {
namespace {

// Columns of the pivoted Cholesky factor of G, up to the last that is a hundred times the trace
// of what it leaves. They span nearly the dominant space.
arma::mat dominant_columns(const arma::mat& g) {
  constexpr double kGap = 100.0;
  constexpr double kCancelled = 1e-10;
  const Index n = g.n_rows;
  const Index most = std::min<Index>(n / 16, 64);
  arma::mat factor = uninitialized(n, most);
  std::vector<double> left(n);
  for (Index i = 0; i < n; ++i) left[i] = g.at(i, i);
  const double floor = 1e-30 * *std::max_element(left.begin(), left.end());
  std::vector<double> row(most);
  Index count = 0;
  for (Index j = 0; j < most; ++j) {
    const auto pivot =
        static_cast<Index>(std::max_element(left.begin(), left.end()) - left.begin());
    if (left[pivot] <= std::max(kCancelled * g.at(pivot, pivot), floor)) break;
    double* const column = factor.colptr(j);
    std::copy_n(g.colptr(pivot), n, column);
    for (Index c = 0; c < j; ++c) row[c] = factor.at(pivot, c);
    kernels().subtract_product(factor.memptr(), n, n, j, row.data(), column);
    scale_vector(column, n, 1.0 / std::sqrt(left[pivot]));
    left[pivot] = 0.0;
    double trace = 0.0;
    for (Index i = 0; i < n; ++i) {
      left[i] = std::max(left[i] - column[i] * column[i], 0.0);
      trace += left[i];
    }
    if (dot(column, column, n) >= kGap * trace) count = j + 1;
  }
  return to_matrix(Operand(factor).column_block({0, count}));
}

// S - L R', computed as it is read, for an S that is not transposed.
std::shared_ptr<const ColumnSource> less_product(const Operand& stored, arma::mat left,
                                                 const arma::mat& right) {
  auto read = [stored, left = std::move(left), weights = to_matrix(transposed(right))](
                  Index j, Range rows, double* scratch) {
    write_segment(stored.row_block(rows).stored_column(j, scratch), rows.size, scratch);
    kernels().subtract_product(left.memptr() + rows.first, left.n_rows, rows.size, left.n_cols,
                               weights.colptr(j), scratch);
    return Segment{scratch};
  };
  return std::make_shared<const ComputedColumns<decltype(read)>>(stored.rows(), stored.cols(),
                                                                 std::move(read));
}

}  // namespace

// Subspace iteration on A itself. If Q spans A V and Z = A'Q, then A = Q Z' + rest, where the rest
// is orthogonal to Q and to V. The iteration ends when Z lies in the span of V.
std::optional<Dominant> find_dominant(const Operand& a, const arma::mat& g) {
  constexpr Index kMaxSteps = 12;
  constexpr double kConverged = 1e-14;
  arma::mat v = dominant_columns(g);
  for (Index step = 0; step < kMaxSteps && v.n_cols > 0; ++step) {
    orthonormalize(v, 0);
    arma::mat q = product(a, v);
    orthonormalize(q, 0);
    const arma::mat z = product(a.t(), q);
    const arma::mat within = product(transposed(z), v);
    arma::mat outside = z;
    multiply(v, transposed(within), outside, Update::kSubtract);
    Svd svd = thin_svd(within);
    // The start is only as accurate as G.
    if (step > 0 && length(outside.memptr(), outside.n_elem) <= kConverged * svd.values[0]) {
      const auto stored = a.is_transposed() ? less_product(a.t(), z, q) : less_product(a, q, z);
      return Dominant{std::move(svd.values), product(v, svd.right), stored,
                      a.is_transposed() ? transposed(*stored) : Operand(*stored)};
    }
    v = z;
  }
  return std::nullopt;
}

}  // namespace loadstone
