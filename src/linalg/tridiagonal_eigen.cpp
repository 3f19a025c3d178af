#include "linalg/tridiagonal_eigen.h"

#include "linalg/lapack.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr Index kLeafOrder = 64;
// Below this, squares would lose digits to underflow.
constexpr double kNegligible = 1e-140;

// One QL sweep over rows first..last, with Wilkinson's shift.
void ql_sweep(double* d, double* e, Index first, Index last, const View& z) {
  const Kernels& simd = kernels();
  const double half_gap = 0.5 * (d[first + 1] - d[first]);
  const double root = std::sqrt(half_gap * half_gap + e[first] * e[first]);
  const double shift = d[first] - e[first] * e[first] / (half_gap + std::copysign(root, half_gap));
  double pivot = d[last] - shift;
  double sine = 1.0;
  double cosine = 1.0;
  double moved = 0.0;
  for (Index i = last; i-- > first;) {
    const double bulge = sine * e[i];
    const double kept = cosine * e[i];
    double radius = std::sqrt(bulge * bulge + pivot * pivot);
    if (radius < kNegligible) radius = std::hypot(bulge, pivot);
    e[i + 1] = radius;
    sine = radius > 0.0 ? bulge / radius : 0.0;
    cosine = radius > 0.0 ? pivot / radius : 1.0;
    const double lower = d[i + 1] - moved;
    const double mixed = (d[i] - lower) * sine + 2.0 * cosine * kept;
    moved = sine * mixed;
    d[i + 1] = lower + moved;
    pivot = cosine * mixed - kept;
    if (z.rows > 0) simd.rotate(z.column(i + 1), z.column(i), z.rows, cosine, sine);
  }
  d[first] -= moved;
  e[first] = pivot;
  e[last] = 0.0;
}

// diag(d) + rho w w' in the basis of the columns of Z.
struct RankOneProblem {
  double* d;
  std::vector<double> w;
  double rho;
  // Whether a column of Z reaches its upper half (bit 0) and its lower half (bit 1).
  std::vector<unsigned> support;
};

// Returns, by increasing d, the columns that the update changes. A column stays
// if its weight is negligible, or once a rotation has handed its weight to a
// neighbour with the same d.
std::vector<Index> deflate(RankOneProblem& problem, const View& z) {
  double* const d = problem.d;
  std::vector<double>& w = problem.w;
  const arma::vec values(d, z.cols);
  const double tolerance =
      4.0 * kEpsilon * std::max(arma::abs(values).max(), problem.rho) + kNegligible;
  const arma::uvec order = arma::stable_sort_index(values);
  std::vector<Index> active;
  for (const Index j : order) {
    if (problem.rho * std::abs(w[j]) <= tolerance) continue;
    if (!active.empty()) {
      const Index i = active.back();
      const double radius = std::sqrt(w[i] * w[i] + w[j] * w[j]);
      const double cosine = w[j] / radius;
      const double sine = -w[i] / radius;
      const double gap = d[j] - d[i];
      if (std::abs(gap * cosine * sine) <= tolerance) {
        kernels().rotate(z.column(i), z.column(j), z.rows, cosine, sine);
        d[i] += gap * sine * sine;
        d[j] -= gap * sine * sine;
        w[j] = radius;
        problem.support[j] |= problem.support[i];
        active.pop_back();
      }
    }
    active.push_back(j);
  }
  return active;
}

// Solves the problem on the active columns and returns its eigenvectors. They
// are built from the weights for which the computed roots are exact, which
// keeps them orthogonal (Gu and Eisenstat, 1994).
arma::mat solve_secular(const RankOneProblem& problem, const std::vector<Index>& active) {
  const Index k = active.size();
  arma::vec d(k);
  arma::vec w(k);
  for (Index i = 0; i < k; ++i) {
    d[i] = problem.d[active[i]];
    w[i] = problem.w[active[i]];
  }
  arma::mat vectors = uninitialized(k, k);
  parallel_pieces({0, k}, 64, [&](Range roots) {
    for (Index j = roots.first; j < roots.end(); ++j) {
      problem.d[active[j]] =
          secular_root(k, j, d.memptr(), w.memptr(), problem.rho, vectors.colptr(j));
    }
  });
  if (k < 3) return vectors;
  // w_i^2 is proportional to prod_j (root_j - d_i) / prod_(j != i) (d_j - d_i).
  arma::vec exact(k, arma::fill::ones);
  parallel_pieces({0, k}, 128, [&](Range rows) {
    for (Index j = 0; j < k; ++j) {
      for (Index i = rows.first; i < rows.end(); ++i) {
        exact[i] *= vectors.at(i, j) / (i == j ? -problem.rho : d[i] - d[j]);
      }
    }
    for (Index i = rows.first; i < rows.end(); ++i)
      exact[i] = std::copysign(std::sqrt(exact[i]), w[i]);
  });
  parallel_pieces({0, k}, 128, [&](Range cols) {
    for (Index j = cols.first; j < cols.end(); ++j) {
      double* const column = vectors.colptr(j);
      for (Index i = 0; i < k; ++i) column[i] = problem.rho * exact[i] / column[i];
      View(vectors).scale_column(j, 1.0 / length(column, k));
    }
  });
  return vectors;
}

// Z[, active] = Z[, active] vectors, on one half of the rows, skipping the
// columns that are zero there.
void combine_half(const RankOneProblem& problem, const std::vector<Index>& active,
                  const arma::mat& vectors, unsigned half, const View& z) {
  std::vector<Index> used;
  for (Index i = 0; i < active.size(); ++i) {
    if ((problem.support[active[i]] & half) != 0) used.push_back(i);
  }
  arma::mat basis = uninitialized(z.rows, used.size());
  arma::mat weights = uninitialized(used.size(), active.size());
  for (Index i = 0; i < used.size(); ++i)
    std::copy_n(z.column(active[used[i]]), z.rows, basis.colptr(i));
  for (Index j = 0; j < active.size(); ++j) {
    for (Index i = 0; i < used.size(); ++i) weights.at(i, j) = vectors.at(used[i], j);
  }
  const arma::mat combined = product(basis, weights);
  for (Index j = 0; j < active.size(); ++j)
    std::copy_n(combined.colptr(j), z.rows, z.column(active[j]));
}

}  // namespace

void tridiagonal_ql(double* diagonal, double* off_diagonal, const View& z) {
  const Index n = z.cols;
  Index sweeps = 0;
  for (Index first = 0; first < n;) {
    Index last = first;
    while (last + 1 < n &&
           std::abs(off_diagonal[last]) >
               0.5 * kEpsilon *
                   (std::abs(diagonal[last]) + std::abs(diagonal[last + 1]) + kEpsilon)) {
      ++last;
    }
    if (last == first) {
      ++first;
      continue;
    }
    if (++sweeps > 60 * n) throw Failure("factorization");
    if (sweeps % 256 == 0) checkpoint();
    ql_sweep(diagonal, off_diagonal, first, last, z);
  }
}

void tridiagonal_eigen(double* diagonal, double* off_diagonal, const View& z) {
  const Index n = z.cols;
  if (n <= kLeafOrder) {
    for (Index i = 0; i < n; ++i) z(i, i) = 1.0;
    tridiagonal_ql(diagonal, off_diagonal, z);
    return;
  }
  // T = diag(T_1, T_2) + |e| u u', where u is 1 and sign(e) on either side of the cut.
  const std::array<Range, 2> halves{Range{0, n / 2}, Range{n / 2, n - n / 2}};
  const Index cut = halves[1].first;
  const double coupling = off_diagonal[cut - 1];
  diagonal[cut - 1] -= std::abs(coupling);
  diagonal[cut] -= std::abs(coupling);
  parallel_for(2, [&](Index side) {
    const Range half = halves[side];
    tridiagonal_eigen(diagonal + half.first, off_diagonal + half.first, z.block(half, half));
  });
  RankOneProblem problem{diagonal, std::vector<double>(n), 2.0 * std::abs(coupling),
                         std::vector<unsigned>(n)};
  for (Index j = 0; j < n; ++j) {
    const double entry = j < cut ? z(cut - 1, j) : std::copysign(1.0, coupling) * z(cut, j);
    problem.w[j] = entry * std::sqrt(0.5);
    problem.support[j] = j < cut ? 1U : 2U;
  }
  const std::vector<Index> active = deflate(problem, z);
  if (active.empty()) return;
  const arma::mat vectors = solve_secular(problem, active);
  combine_half(problem, active, vectors, 1U, z.row_block(halves[0]));
  combine_half(problem, active, vectors, 2U, z.row_block(halves[1]));
}

}  // namespace loadstone
