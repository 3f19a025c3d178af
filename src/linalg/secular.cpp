#include "linalg/secular.h"

#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// c - near / x + far / (gap - x), which stands in for the equation around a pole at zero.
struct TwoPoles {
  double c;
  double near;
  double far;
  double gap;

  // Its zero between the poles or, if `outside`, beyond both.
  double zero(bool outside) const {
    const double a = c * gap + near + far;
    const double root = std::sqrt(std::abs(a * a - 4.0 * c * near * gap));
    const double q = a + std::copysign(root, a);
    return (a > 0.0) == outside ? q / (2.0 * c) : 2.0 * near * gap / q;
  }
};

struct Equation {
  const std::vector<double>& poles;
  std::vector<double> squares;
  double rho;

  PoleSums sum(Range range, Root root) const {
    PoleSums sums;
    kernels().sum_poles(poles.data() + range.first, squares.data() + range.first, range.size, root,
                        &sums);
    return sums;
  }

  Root solve(Index j) const;
};

// Root j lies above pole j. Each step solves a model with two poles that has the equation's value
// and slope. The model either keeps the nearer pole's own weight or gives each pole the slope of
// its side; a slow step switches between those (Li, 1993), and a bracket guards both.
Root Equation::solve(Index j) const {
  constexpr Index kModelSteps = 16;
  constexpr Index kMaxSteps = 600;
  const Index n = poles.size();
  if (n == 1) return {poles[0], rho * squares[0]};
  const bool last = j == n - 1;
  const Index split = last ? j : j + 1;
  Index near = j;
  double low = 0.0;
  double high = last ? 2.0 * rho : poles[j + 1] - poles[j];
  double x = 0.5 * high;
  bool own_weight = true;
  double previous = std::numeric_limits<double>::infinity();
  for (Index step = 0; step < kMaxSteps; ++step) {
    const PoleSums left = sum({0, split}, {poles[near], x});
    const PoleSums right = sum({split, n - split}, {poles[near], x});
    const double value = 1.0 / rho + left.value + right.value;
    if (step == 0 && !last && value < 0.0) {
      near = j + 1;
      x = -x;
      high = 0.0;
    }
    const double size = 1.0 / rho + std::abs(left.value) + std::abs(right.value);
    if (std::abs(value) <= 4.0 * kEpsilon * size) return {poles[near], x};
    (value < 0.0 ? low : high) = x;
    if (std::abs(value) > 0.1 * previous) own_weight = !own_weight;
    previous = std::abs(value);

    const double gap = poles[near == split ? split - 1 : split] - poles[near];
    const double near_slope = near == split ? right.slope : left.slope;
    const double far_slope = near == split ? left.slope : right.slope;
    const double weight = own_weight ? squares[near] : near_slope * x * x;
    const double rest = far_slope + std::max(near_slope - weight / (x * x), 0.0);
    const TwoPoles model{value + weight / x - rest * (gap - x), weight,
                         rest * (gap - x) * (gap - x), gap};
    double next = model.zero(last);
    if (std::abs(next - x) <= 2.0 * kEpsilon * std::abs(x)) return {poles[near], x};
    if (!(next > low && next < high) || (step >= kModelSteps && step % 2 == 0))
      next = 0.5 * (low + high);
    if (next == low || next == high) return {poles[near], x};
    x = next;
  }
  throw Failure("factorization");
}

// w_i^2 = (root_i - d_i) / rho * prod_(j != i) (root_j - d_i) / (d_j - d_i)
void find_exact_squares(const Equation& equation, const std::vector<Root>& roots, Range mine,
                        double* squares) {
  const Kernels& simd = kernels();
  const double* const d = equation.poles.data();
  for (Index i = mine.first; i < mine.end(); ++i)
    squares[i] = ((roots[i].origin - d[i]) + roots[i].offset) / equation.rho;
  for (Index j = 0; j < roots.size(); ++j) {
    const Index before = std::clamp(j, mine.first, mine.end());
    const Index after = std::clamp(j + 1, mine.first, mine.end());
    simd.multiply_ratios(d + mine.first, before - mine.first, roots[j], d[j], squares + mine.first);
    simd.multiply_ratios(d + after, mine.end() - after, roots[j], d[j], squares + after);
  }
}

}  // namespace

std::vector<Root> secular_roots(const std::vector<double>& poles, const std::vector<double>& w,
                                double rho, Index count) {
  Equation equation{poles, w, rho};
  for (double& square : equation.squares) square *= square;
  std::vector<Root> roots(count);
  for (Index j = 0; j < count; ++j) roots[j] = equation.solve(j);
  return roots;
}

SecularSolution solve_secular(const std::vector<double>& poles, const std::vector<double>& w,
                              double rho) {
  const Index n = poles.size();
  Equation equation{poles, w, rho};
  for (double& square : equation.squares) square *= square;
  SecularSolution solution{std::vector<Root>(n), w, w};
  parallel_pieces({0, n}, 16, [&](Range mine) {
    for (Index j = mine.first; j < mine.end(); ++j) solution.roots[j] = equation.solve(j);
  });
  parallel_pieces({0, n}, 96, [&](Range mine) {
    find_exact_squares(equation, solution.roots, mine, equation.squares.data());
  });
  parallel_pieces({0, n}, 64, [&](Range mine) {
    for (Index j = mine.first; j < mine.end(); ++j) {
      solution.weights[j] = std::copysign(std::sqrt(equation.squares[j]), w[j]);
      solution.factors[j] = 1.0 / std::sqrt(equation.sum({0, n}, solution.roots[j]).slope);
    }
  });
  return solution;
}

}  // namespace loadstone
