#include "analysis/ties.h"

#include "data/holes.h"

namespace loadstone {
namespace {

// Equal eigenvalues of multiplicity m spread, in a sample of n, until their roots differ by about
// sqrt(m / n) of their sum. For a pair, this is log(a / b) sqrt(n) / 2 < 3, which holds for 99%.
bool could_be_equal(double larger, double smaller, Index multiplicity, double n) {
  const double a = std::sqrt(larger);
  const double b = std::sqrt(smaller);
  return (a - b) * std::sqrt(n) <= (std::sqrt(static_cast<double>(multiplicity)) + 0.1) * (a + b);
}

}  // namespace

Ties::Ties(const Table& table, Spec spec) {
  constexpr Index kSpareComponents = 4;
  const Index k = spec.keep.most;
  const Index p = table.cols();
  spec.keep.most += kSpareComponents;
  const Estimate fit = estimate(table, spec, {Destination::allocate, Destination::allocate});
  const Scaling& scaling = fit.scaling();
  const arma::vec found = arma::square(fit.components.values);
  known_ = fit.components.has_all_values ? p : found.n_elem;
  rank_ = std::min(p, table.rows() - (scaling.removes_means ? 1 : 0));
  values_ = arma::resize(found, p, 1);
  if (known_ < p) {
    const double rest = std::max(scaling.sum_of_squares() - arma::accu(found), 0.0);
    values_.tail(p - known_).fill(rest / static_cast<double>(p - known_));
  }
  squared_loadings_ = arma::square(to_matrix(fit.components.rotation));
  squared_loadings_.each_row() %= found.head(squared_loadings_.n_cols).t();
  variances_ = arma::square(arma::vec(scaling.norms));
  sd_unit_ = scaling.sdev(1.0);

  // A covariance needs both of its values.
  const double cells = static_cast<double>(table.rows()) * static_cast<double>(p);
  const double present = 1.0 - static_cast<double>(Holes(table).size()) / cells;
  const double kish = table.size().effective();
  size_ = kish * present * present;

  arma::vec shares = table.is_weighted() ? arma::vec(table.weights()) : arma::ones(table.rows());
  shares /= arma::accu(shares);
  arma::mat squares = arma::square(to_matrix(fit.components.scores) / scaling.unit);
  squares.replace(arma::datum::nan, 0.0);
  for (Index j = 0; j < squares.n_cols; ++j) {
    const double variance = arma::accu(shares % squares.col(j));
    if (variance > 0.0) squares.col(j) /= variance;
  }
  for (Index j = 0; j < k; ++j) {
    // Heavy tails blur a pair of eigenvalues as fewer rows would. For normal standard scores a and
    // b, the mean of (a^2 + b^2)^2 is 8.
    const arma::vec radii =
        squares.col(j) + squares.col(std::min<Index>(j + 1, squares.n_cols - 1));
    const double blur = std::max(arma::accu(shares % arma::square(radii)) / 8.0, 1.0);
    runs_.push_back(find_run(j, j + 1 < squares.n_cols ? size_ / blur : size_));
    const double kurtosis = arma::accu(shares % arma::square(squares.col(j)));
    tail_excess_.push_back(1.0 - 3.0 / std::max(kurtosis, 3.0));
  }
}

// The chain of close neighbours, cut back to what could be one eigenvalue with this one.
Range Ties::find_run(Index component, double size) const {
  const auto close = [&](Index first, Index last) {
    return could_be_equal(values_[first], values_[last], last - first + 1, size);
  };
  const Index seen = std::min(known_, rank_);
  Index first = component;
  Index last = component;
  while (first > 0 && close(first - 1, first)) --first;
  while (last + 1 < seen && close(last, last + 1)) ++last;
  // The chain may go on where the values are unknown, or are zero for want of rows.
  const bool open = seen < values_.n_elem && last > first &&
                    (last + 1 == seen || (known_ > rank_ && 2 * (last - first) > rank_));
  if (open) last = values_.n_elem - 1;
  while (first < component && !close(first, component)) ++first;
  while (last > component && !close(component, last)) --last;
  return {first, last - first + 1};
}

double Ties::relative_mean(Range components, Index component) const {
  return arma::mean(values_.subvec(components.first, components.end() - 1)) / values_[component];
}

arma::vec Ties::reach(Range components, double margin) const {
  // Of components that were not computed, it is known only that they hold the rest.
  const bool computed = components.end() <= squared_loadings_.n_cols;
  arma::vec squares = computed ? arma::vec(arma::zeros(variances_.n_elem)) : variances_;
  for (Index j = 0; j < components.first && !computed; ++j) squares -= squared_loadings_.col(j);
  for (Index j = components.first; j < components.end() && computed; ++j)
    squares += squared_loadings_.col(j);
  // No loading's standard error is much above its variable's standard deviation over sqrt(n).
  return (arma::sqrt(arma::clamp(squares, 0.0, HUGE_VAL)) +
          margin * arma::sqrt(variances_ / size_)) *
         sd_unit_;
}

}  // namespace loadstone
