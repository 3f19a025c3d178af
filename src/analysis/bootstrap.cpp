#include "analysis/bootstrap.h"

#include "analysis/replicates.h"
#include "analysis/ties.h"
#include "estimate/distributions.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace loadstone {
namespace {

constexpr Index kLower = 1;
constexpr Index kUpper = 2;

// Draws as many rows as there are, with replacement. Each comes once, with its count.
Table resample(const Table& table, PrivateRandom& random) {
  const Index n = table.rows();
  std::vector<double> counts(n);
  for (Index draw = 0; draw < n; ++draw) ++counts[random.below(n)];
  std::vector<Index> rows(n + 1);
  Index drawn = 0;
  for (Index row = 0; row < n; ++row) {
    rows[drawn] = row;
    drawn += counts[row] > 0.0 ? 1U : 0U;
  }
  rows.resize(drawn);
  return table.select_rows(rows).repeated(pick(counts, rows));
}

// A column for each replicate: its aligned loadings, its eigenvalues, and their shares.
arma::mat draw_replicates(const Table& table, const Analysis& analysis, const arma::mat& target,
                          const BootstrapOptions& options) {
  return replicate_all(target.n_elem + 2 * target.n_cols, options.times, [&](Index i) -> arma::vec {
    PrivateRandom random(options.seed + i);
    const Solution fit = solve(resample(table, random), analysis.spec);
    const arma::mat aligned = analysis.rotation.method == "procrustes"
                                  ? analysis.turned(fit.loadings, target)
                                  : align_columns(analysis.rotated(fit.loadings), target);
    return arma::join_cols(arma::vectorise(aligned), fit.eigenvalues, fit.eigenvalues / fit.total);
  });
}

// Where a few weights carry the sample, the replicates vary too little, and by an uncertain
// amount. This is the ratio of Student's quantile to the normal one, on Satterthwaite's degrees
// of freedom, with Bessel's correction, over the same for equal weights.
double weight_stretch(const Table& table, double z) {
  if (!table.is_weighted()) return 1.0;
  const arma::vec weights = arma::vec(table.weights()) / arma::max(arma::vec(table.weights()));
  const auto stretch = [z](double size, double degrees) {
    const double first = (z * z + 1.0) / (4.0 * degrees);
    const double second = ((5.0 * z * z + 16.0) * z * z + 3.0) / (96.0 * degrees * degrees);
    return (1.0 + first + second) * std::sqrt(size / (size - 1.0));
  };
  const arma::vec squares = arma::square(weights);
  const double degrees = std::pow(arma::accu(squares), 2) / arma::accu(arma::square(squares));
  const auto n = static_cast<double>(table.rows());
  return stretch(std::max(table.size().effective(), 2.0), degrees) / stretch(n, n);
}

// A sample from heavy tails mostly lacks the rare large values, so it understates a variance and
// its error together, and a small one may not show its tails at all. The upper bound is moved out
// for both. The terms vanish with the size; their constants are from simulations of Student's t5.
double tail_stretch(double excess, double size) {
  return 1.0 + 14.0 * excess / std::sqrt(size) + std::pow(std::min(25.0 / size, 0.5), 2);
}

// A statistic's replicates, on the scale of its interval.
struct Percentiles {
  double error;  // on the statistic's own scale
  double median;
  double below;  // how far the interval reaches from the median
  double above;
};

struct Link {
  double (*to)(double);
  double (*from)(double);
};

constexpr Link kIdentity{[](double x) { return x; }, [](double x) { return x; }};
constexpr Link kLog{[](double x) { return std::log(x); }, [](double x) { return std::exp(x); }};
constexpr Link kLogit{[](double x) { return std::log(x / std::max(1.0 - x, 1e-15)); },
                      [](double x) { return 1.0 / (1.0 + std::exp(-x)); }};

class Intervals {
 public:
  Intervals(const Table& table, const Analysis& analysis, arma::mat replicates, double level)
      : replicates_(std::move(replicates)),
        ties_(table, analysis.spec),
        tail_(0.5 * (1.0 - level)),
        z_(-normal_quantile(tail_)),
        stretch_(weight_stretch(table, z_)) {}

  const Ties& ties() const { return ties_; }
  arma::mat of_loadings(const Reference& reference, bool rotated) const;
  arma::mat of_sizes(const arma::vec& estimates, Index first_row, const Link& link) const;

 private:
  Percentiles percentiles(Index row, const Link& link) const;

  arma::mat replicates_;
  Ties ties_;
  double tail_;
  double z_;
  double stretch_;
};

Percentiles Intervals::percentiles(Index row, const Link& link) const {
  const std::vector<double> values = sorted_row(replicates_, row);
  const ColumnMoments moments = column_moments(dense_table(values.data(), values.size(), 1));
  // One more replicate falls below the i-th of n with probability i / (n + 1).
  const auto at = [&](double share) {
    return link.to(value_at(values, share * static_cast<double>(values.size() + 1) - 1.0));
  };
  const double median = at(0.5);
  return {moments.norms[0] / std::sqrt(moments.size.divisor()), median,
          stretch_ * (median - at(tail_)), stretch_ * (at(1.0 - tail_) - median)};
}

// Percentile intervals. Tied components could be any mixture of each other, so the part of a
// loading that comes from them may be anything within their reach. A rotation undoes such mixing,
// unless it is with components that were left out.
arma::mat Intervals::of_loadings(const Reference& reference, bool rotated) const {
  const Index p = reference.loadings.n_rows;
  const Index k = reference.loadings.n_cols;
  arma::mat table(p * k, 3);
  parallel_pieces({0, p * k}, 16, [&](Range rows) {
    for (Index i = rows.first; i < rows.end(); ++i) {
      const Percentiles found = percentiles(i, kIdentity);
      table.row(i) = {found.error, found.median - found.below, found.median + found.above};
    }
  });
  for (Index j = 0; j < k; ++j) {
    const Range run = ties_.run(rotated ? k - 1 : j);
    if (rotated ? run.end() <= k : run.size == 1) continue;
    arma::vec firm = reference.rotation.col(j);
    const Range mixed{run.first, std::min(run.end(), k) - run.first};
    const double part = length(firm.memptr() + mixed.first, mixed.size);
    firm.subvec(mixed.first, mixed.end() - 1).zeros();
    const arma::vec middle = product(reference.unrotated, firm);
    const arma::vec reach = part * ties_.reach(run, z_);
    auto mine = table.rows(j * p, (j + 1) * p - 1);
    mine.col(kLower) = arma::min(mine.col(kLower), middle - reach);
    mine.col(kUpper) = arma::max(mine.col(kUpper), middle + reach);
  }
  return table;
}

// Sample eigenvalues are biased apart, and percentiles would double that, so the replicates are
// reflected about the estimate. That does not undo the bias within a run of ties. There, an
// eigenvalue is at least the mean of those from it on, whose estimate is if anything too low, and
// at most the mean of those up to it, whose estimate is if anything too high.
arma::mat Intervals::of_sizes(const arma::vec& estimates, Index first_row, const Link& link) const {
  arma::mat table(estimates.n_elem, 3);
  for (Index j = 0; j < estimates.n_elem; ++j) {
    Percentiles found = percentiles(first_row + j, link);
    found.below *= tail_stretch(ties_.tail_excess(j), ties_.effective_size());
    const double middle = 2.0 * link.to(estimates[j]) - found.median;
    double lower = middle - found.above;
    double upper = middle + found.below;
    if (const Range run = ties_.run(j); run.size > 1) {
      const auto mean = [&](Range part) {
        return link.to(estimates[j] * ties_.relative_mean(part, j));
      };
      lower = std::min(lower, mean({j, run.end() - j}) - found.above);
      upper = std::max(upper, mean({run.first, j + 1 - run.first}) + found.below);
    }
    table.row(j) = {found.error, link.from(lower), link.from(upper)};
    // No eigenvalue exceeds the one before it.
    if (j > 0) table.at(j, kUpper) = std::min(table.at(j, kUpper), table.at(j - 1, kUpper));
  }
  return table;
}

}  // namespace

Bootstrap bootstrap(const Table& table, const Analysis& analysis, const Reference& reference,
                    const BootstrapOptions& options) {
  arma::mat replicates = draw_replicates(table, analysis, reference.loadings, options);
  const Index degenerate = count_degenerate(replicates);
  if (degenerate + 2 > options.times) throw Failure("degenerate");
  const Intervals intervals(table, analysis, std::move(replicates), options.level);
  const Index cells = reference.loadings.n_elem;
  Bootstrap result{intervals.of_loadings(reference, analysis.rotation.method != "none"),
                   intervals.of_sizes(reference.eigenvalues, cells, kLog),
                   intervals.of_sizes(reference.shares, cells + analysis.count(), kLogit),
                   {},
                   degenerate};
  for (Index j = 0; j < analysis.count(); ++j) result.runs.push_back(intervals.ties().run(j));
  return result;
}

}  // namespace loadstone
