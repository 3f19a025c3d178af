#include "estimate/polychoric.h"

#include <array>

#include "estimate/distributions.h"

// The derivative in rho of the bivariate normal distribution function is its density (Plackett,
// 1954). So a cell's probability is its value at rho = 0 or 1, plus an integral over rho of the
// densities at its corners. With rho = cos(angle), the integrand is bounded.
namespace loadstone {
namespace {

// Gauss-Legendre with ten points.
template <class Function>
double integrate(const Function& f, double from, double to) {
  constexpr std::array<double, 5> kNodes{0.1488743389816312, 0.4333953941292472, 0.6794095682990244,
                                         0.8650633666889845, 0.9739065285171717};
  constexpr std::array<double, 5> kWeights{0.2955242247147529, 0.2692667193099963,
                                           0.2190863625159820, 0.1494513491505806,
                                           0.0666713443086881};
  const double middle = 0.5 * (from + to);
  const double radius = 0.5 * (to - from);
  double sum = 0.0;
  for (Index i = 0; i < kNodes.size(); ++i)
    sum += kWeights[i] * (f(middle - radius * kNodes[i]) + f(middle + radius * kNodes[i]));
  return radius * sum;
}

// A corner's density times d rho / d angle.
double corner_rate(double h, double k, double angle) {
  const double sine = std::sin(angle);
  const double exponent = 0.5 * (h - k) * (h - k) / (sine * sine) + h * k / (1.0 + std::cos(angle));
  return std::exp(-exponent) / (2.0 * kPi);
}

// P(Z1 <= h, Z2 <= k) less its value at rho = 0. The panels halve as the integrand steepens.
double gain_from_zero(double h, double k, double angle) {
  const auto rate = [&](double at) { return corner_rate(h, k, at); };
  double sum = 0.0;
  for (double to = 0.5 * kPi; to > angle; to *= 0.5)
    sum += integrate(rate, std::max(0.5 * to, angle), to);
  return sum;
}

// Its value at rho = 1 less the same, to a small relative error however tiny it is. The panels
// shrink towards both ends, because far from the diagonal all the mass lies next to `angle`.
double loss_from_one(double h, double k, double angle) {
  constexpr Index kPanels = 12;
  const auto rate = [&](double at) { return corner_rate(h, k, at); };
  double sum = 0.0;
  double outer = 0.5 * angle;
  for (Index panel = 1; panel <= kPanels; ++panel) {
    const double inner = panel == kPanels ? 0.0 : 0.5 * outer;
    sum += integrate(rate, inner, outer) + integrate(rate, angle - outer, angle - inner);
    outer = inner;
  }
  return sum;
}

// Two sets of thresholds. Functions of a corner are zero where a threshold is infinite.
struct Grid {
  arma::vec rows;
  arma::vec cols;

  // The signed sum of a function over the corners of each cell.
  template <class Function>
  arma::mat over_cells(const Function& f) const {
    arma::mat corners(rows.n_elem, cols.n_elem, arma::fill::zeros);
    for (Index j = 0; j < cols.n_elem; ++j) {
      for (Index i = 0; i < rows.n_elem; ++i) {
        if (std::isfinite(rows[i] + cols[j])) corners.at(i, j) = f(rows[i], cols[j]);
      }
    }
    return arma::diff(arma::diff(corners, 1, 0), 1, 1);
  }

  arma::mat independent() const {
    const auto sizes = [](arma::vec cuts) {
      return arma::vec(arma::diff(cuts.transform(normal_cdf)));
    };
    return arma::kron(sizes(rows), sizes(cols).t());
  }

  // The probability of a cell that is so unlikely that the sum from rho = 0 cancels.
  double rare_cell(Index i, Index j, double angle) const {
    const Grid cell{rows.subvec(i, i + 1), cols.subvec(j, j + 1)};
    const double on_diagonal =
        normal_cdf(std::min(rows[i + 1], cols[j + 1])) - normal_cdf(std::max(rows[i], cols[j]));
    return std::max(on_diagonal, 0.0) -
           cell.over_cells([&](double h, double k) { return loss_from_one(h, k, angle); })[0];
  }
};

// The first two derivatives of the log-likelihood in rho.
struct Slope {
  double first = 0.0;
  double second = 0.0;
};

Slope slope_at(const arma::mat& counts, const Grid& grid, const arma::mat& independent,
               double rho) {
  constexpr double kCancelled = 1e-6;
  const double angle = std::acos(rho);
  const double rest = (1.0 - rho) * (1.0 + rho);
  const auto density = [&](double h, double k) {
    return corner_rate(h, k, angle) / std::sqrt(rest);
  };
  const arma::mat cells = independent + grid.over_cells([&](double h, double k) {
    return gain_from_zero(h, k, angle);
  });
  const arma::mat firsts = grid.over_cells(density);
  const arma::mat seconds = grid.over_cells([&](double h, double k) {
    return density(h, k) * (rho + h * k - rho * (h * h - 2.0 * rho * h * k + k * k) / rest) / rest;
  });
  Slope slope;
  for (Index c = 0; c < counts.n_elem; ++c) {
    if (counts[c] == 0.0) continue;
    const double cell = cells[c] > kCancelled * independent[c]
                            ? cells[c]
                            : grid.rare_cell(c % counts.n_rows, c / counts.n_rows, angle);
    // An observed cell has underflowed, so rho is too large.
    if (!(cell > std::numeric_limits<double>::min())) return {-1.0, 0.0};
    const double ratio = firsts[c] / cell;
    slope.first += counts[c] * ratio;
    slope.second += counts[c] * (seconds[c] / cell - ratio * ratio);
  }
  return slope;
}

// Whether some row is above another on one item and below it on the other.
bool has_discordant_pair(const arma::mat& counts) {
  Index reached = 0;
  for (Index j = 0; j < counts.n_cols; ++j) {
    for (Index i = 0; i < counts.n_rows; ++i) {
      if (counts.at(i, j) == 0.0) continue;
      if (i < reached) return true;
      reached = i;
    }
  }
  return false;
}

// Newton's method on [0, 1), which bisects when a step leaves the bracket or fails to shrink.
double most_likely(const arma::mat& counts, const Grid& grid, const arma::mat& independent) {
  constexpr double kPrecision = 1e-12;
  double low = 0.0;
  double high = 1.0;
  double rho = 0.0;
  for (double last_step = 2.0; last_step > kPrecision;) {
    const Slope slope = slope_at(counts, grid, independent, rho);
    (slope.first >= 0.0 ? low : high) = rho;
    double next = rho - slope.first / slope.second;
    const bool trusted =
        slope.second < 0.0 && next >= low && next <= high && std::abs(next - rho) < 0.5 * last_step;
    if (!trusted || next == 1.0) next = 0.5 * (low + high);
    last_step = std::abs(next - rho);
    rho = next;
  }
  return rho;
}

}  // namespace

arma::vec normal_thresholds(const arma::vec& sizes) {
  const arma::vec below = arma::cumsum(sizes);
  arma::vec shares = arma::join_cols(arma::vec{0.0}, below / below.back());
  return shares.transform(normal_quantile);
}

double polychoric(arma::mat counts, const arma::vec& row_thresholds, arma::vec column_thresholds,
                  double one_row) {
  Grid grid{row_thresholds, std::move(column_thresholds)};
  arma::mat independent = grid.independent();
  const bool negative = slope_at(counts, grid, independent, 0.0).first < 0.0;
  const double sign = negative ? -1.0 : 1.0;
  if (negative) {
    counts = arma::fliplr(counts);
    independent = arma::fliplr(independent);
    grid.cols = -arma::reverse(grid.cols);
  }
  // With no discordant pair the likelihood peaks at 1, however few rows stand behind it. Unless the
  // items are the same, the empty cells then share half a row, or half of what independence
  // expects.
  if (!has_discordant_pair(counts)) {
    if (counts.is_square() && counts.is_diagmat()) return sign;
    const arma::uvec empty = arma::find(counts == 0.0);
    const double rows = std::min(arma::accu(counts), one_row / arma::accu(independent(empty)));
    counts(empty) = 0.5 * rows * independent(empty);
  }
  return sign * most_likely(counts, grid, independent);
}

}  // namespace loadstone
