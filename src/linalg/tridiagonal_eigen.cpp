#include "linalg/tridiagonal_eigen.h"

#include "linalg/computed_columns.h"
#include "linalg/product.h"
#include "linalg/secular.h"
#include "linalg/tridiagonal_ql.h"
#include "runtime/parallel.h"
#include "runtime/sorting.h"

namespace loadstone {
namespace {

constexpr Index kLeafOrder = 32;
constexpr Index kDeflated = std::numeric_limits<Index>::max();

// The halves of the rows in which a column of Z is not zero.
enum class Support { kUpper, kBoth, kLower };

// diag(d) + rho w w' in the basis of the columns of Z.
struct RankOneProblem {
  double* d;
  std::vector<double> w;
  double rho;
  std::vector<Support> support;
};

// Returns, by increasing d, the columns that the update changes. A column stays
// if its weight is negligible, or once a rotation has handed its weight to a
// neighbour with the same d.
std::vector<Index> deflate(RankOneProblem& problem, const View& z) {
  double* const d = problem.d;
  std::vector<double>& w = problem.w;
  const std::vector<Index> order = sorted_positions(z.cols, [&](Index j) { return d[j]; });
  const double tolerance =
      4.0 * kEpsilon * std::max({-d[order.front()], d[order.back()], problem.rho}) + kNegligible;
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
        if (problem.support[j] != problem.support[i]) problem.support[j] = Support::kBoth;
        active.pop_back();
      }
    }
    active.push_back(j);
  }
  return active;
}

}  // namespace

// Joins the solutions of two halves, which Z holds on its diagonal. The joint vectors are Z S,
// where S holds the vectors of a rank-one problem. S is never stored.
class TridiagonalEigen::Merge {
 public:
  // Overwrites the halves' eigenvalues with the joint ones.
  // NOLINTNEXTLINE(readability-non-const-parameter): written through the problem.
  Merge(double* values, double coupling, const View& z) : z_(z), root_of_(z.cols, kDeflated) {
    const Index n = z.cols;
    RankOneProblem problem{values, std::vector<double>(n), 2.0 * std::abs(coupling),
                           std::vector<Support>(n)};
    for (Index j = 0; j < n; ++j) {
      const double entry = j < cut() ? z(cut() - 1, j) : std::copysign(1.0, coupling) * z(cut(), j);
      problem.w[j] = entry * std::sqrt(0.5);
      problem.support[j] = j < cut() ? Support::kUpper : Support::kLower;
    }
    const std::vector<Index> active = deflate(problem, z);
    if (!active.empty()) solve(problem, active);
  }

  void write_vectors(const std::vector<Index>& positions, const View& out) const {
    std::vector<Index> roots;
    std::vector<Index> sources;
    for (const Index position : positions) {
      sources.push_back(roots.size());
      if (root_of_[position] != kDeflated) roots.push_back(root_of_[position]);
    }
    combine(roots, out.column_block({0, roots.size()}));
    if (roots.size() == out.cols) return;
    // Spreads the combined columns out, to make room for those that stayed.
    parallel_pieces({0, out.rows}, 128, [&](Range rows) {
      for (Index j = out.cols; j-- > 0;) {
        const bool stayed = root_of_[positions[j]] == kDeflated;
        const double* const from = stayed ? z_.column(positions[j]) : out.column(sources[j]);
        if (from != out.column(j)) std::copy_n(from + rows.first, rows.size, &out(rows.first, j));
      }
    });
  }

  // Overwrites Z with all the vectors.
  void apply() const {
    const Buffer buffer(z_.rows * columns_.size());
    const View combined(buffer.data(), z_.rows, columns_.size());
    std::vector<Index> roots;
    roots.reserve(columns_.size());
    for (const Index column : columns_) roots.push_back(root_of_[column]);
    combine(roots, combined);
    parallel_pieces({0, combined.cols}, 32, [&](Range cols) {
      for (Index j = cols.first; j < cols.end(); ++j)
        std::copy_n(combined.column(j), z_.rows, z_.column(columns_[j]));
    });
  }

 private:
  Index cut() const { return z_.cols / 2; }

  void solve(const RankOneProblem& problem, const std::vector<Index>& active) {
    const double unit =
        binary_unit(std::max({-problem.d[active.front()], problem.d[active.back()], problem.rho}));
    std::vector<double> poles;
    std::vector<double> w;
    for (const Index j : active) {
      poles.push_back(problem.d[j] / unit);
      w.push_back(problem.w[j]);
    }
    solution_ = solve_secular(poles, w, problem.rho / unit);
    const auto support = [&](Index i) { return problem.support[active[i]]; };
    for (const Index i : sorted_positions(active.size(), support)) {
      problem.d[active[i]] = (solution_.roots[i].origin + solution_.roots[i].offset) * unit;
      root_of_[active[i]] = i;
      columns_.push_back(active[i]);
      poles_.push_back(poles[i]);
      weights_.push_back(solution_.weights[i]);
      upper_only_ += support(i) == Support::kUpper ? 1U : 0U;
      lower_only_ += support(i) == Support::kLower ? 1U : 0U;
    }
  }

  // out = Z S[, roots]. Each half of the rows skips the columns that are zero there.
  void combine(const std::vector<Index>& roots, const View& out) const {
    const Index count = columns_.size();
    const ComputedColumns basis(z_.rows, count, [&](Index j, Range rows, double* /*scratch*/) {
      return Segment{&z_(rows.first, columns_[j])};
    });
    const ComputedColumns s(count, roots.size(), [&](Index j, Range rows, double* scratch) {
      kernels().divide_by_gaps(&poles_[rows.first], &weights_[rows.first], rows.size,
                               solution_.roots[roots[j]], scratch);
      return Segment{scratch, 0.0, solution_.factors[roots[j]]};
    });
    const auto half = [&](Range rows, Range used) {
      multiply(Operand(basis).block(rows, used), Operand(s).row_block(used), out.row_block(rows));
    };
    half({0, cut()}, {0, count - lower_only_});
    half({cut(), z_.rows - cut()}, {upper_only_, count - upper_only_});
  }

  View z_;
  std::vector<Index> root_of_;  // for each column of Z
  SecularSolution solution_;
  // The columns that change, in the order of their support, with their poles and weights.
  std::vector<Index> columns_;
  std::vector<double> poles_;
  std::vector<double> weights_;
  Index upper_only_ = 0;
  Index lower_only_ = 0;
};

namespace {

// T = diag(T_1, T_2) + |e| u u', where u is 1 and sign(e) on either side of the cut. Returns the
// blocks of each level, from the whole matrix down to the leaves.
std::vector<std::vector<Range>> divide(std::vector<double>& diagonal,
                                       const std::vector<double>& off_diagonal) {
  std::vector<std::vector<Range>> levels{{Range{0, diagonal.size()}}};
  while (levels.back().back().size > kLeafOrder) {
    std::vector<Range> halves;
    for (const Range block : levels.back()) {
      const Index cut = block.first + block.size / 2;
      diagonal[cut - 1] -= std::abs(off_diagonal[cut - 1]);
      diagonal[cut] -= std::abs(off_diagonal[cut - 1]);
      halves.push_back({block.first, cut - block.first});
      halves.push_back({cut, block.end() - cut});
    }
    levels.push_back(std::move(halves));
  }
  return levels;
}

}  // namespace

TridiagonalEigen::TridiagonalEigen(std::vector<double> diagonal, std::vector<double> off_diagonal)
    : values_(std::move(diagonal)),
      storage_(values_.size() * values_.size()),
      z_(storage_.data(), values_.size(), values_.size()) {
  prepare_pages(z_.data, z_.rows * z_.cols);
  const std::vector<std::vector<Range>> levels = divide(values_, off_diagonal);
  // The leaves' own off-diagonals end in the couplings, which QL overwrites.
  const std::vector<double> couplings = off_diagonal;
  parallel_for(levels.back().size(), [&](Index i) {
    const Range leaf = levels.back()[i];
    z_.column_block(leaf).fill(0.0);
    for (Index j = leaf.first; j < leaf.end(); ++j) z_(j, j) = 1.0;
    tridiagonal_ql(&values_[leaf.first], &off_diagonal[leaf.first], z_.block(leaf, leaf));
  });
  const auto merge = [&](Range block) {
    return std::make_unique<const Merge>(
        &values_[block.first], couplings[block.first + block.size / 2 - 1], z_.block(block, block));
  };
  if (levels.size() == 1) return;
  for (Index level = levels.size() - 2; level > 0; --level) {
    // Threads share out a level's blocks if those are many or small, and else each block's work.
    const std::vector<Range>& blocks = levels[level];
    const bool across = blocks.size() >= 16 || blocks.front().size < 256;
    parallel_pieces({0, blocks.size()}, across ? 1 : blocks.size(), [&](Range mine) {
      for (Index i = mine.first; i < mine.end(); ++i) merge(blocks[i])->apply();
    });
  }
  last_merge_ = merge(levels[0][0]);
}

TridiagonalEigen::~TridiagonalEigen() = default;

void TridiagonalEigen::write_vectors(const std::vector<Index>& positions, const View& out) const {
  if (last_merge_) {
    last_merge_->write_vectors(positions, out);
    return;
  }
  for (Index j = 0; j < out.cols; ++j) std::copy_n(z_.column(positions[j]), z_.rows, out.column(j));
}

}  // namespace loadstone
