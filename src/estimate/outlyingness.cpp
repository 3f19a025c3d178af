#include "estimate/outlyingness.h"

#include <tuple>

#include "runtime/parallel.h"
#include "runtime/random.h"

namespace loadstone {
namespace {

constexpr Index kSampleSize = 1000;
constexpr Index kDirections = 250;
constexpr std::uint64_t kSeed = 2005;

// Two rows in each column: all pairs of the sample if they are few.
arma::umat choose_pairs(const arma::uvec& sample) {
  const Index n = sample.n_elem;
  arma::umat pairs(2, std::min(kDirections, n * (n - 1) / 2));
  PrivateRandom random(kSeed);
  for (Index j = 0; j < pairs.n_cols; ++j) {
    const bool all = pairs.n_cols < kDirections;
    const Index first = all ? j % n : random.below(n);
    const Index step = 1 + (all ? j / n : random.below(n - 1));
    pairs.col(j) = arma::uvec{sample[first], sample[(first + step) % n]};
  }
  return pairs;
}

// x_a - x_b, for each pair.
arma::mat differences(const Data& data, const arma::umat& pairs) {
  const Data ends(data.table().select_rows({pairs.begin(), pairs.end()}), data.scaling());
  arma::mat signs(pairs.n_elem, pairs.n_cols, arma::fill::zeros);
  for (Index j = 0; j < pairs.n_cols; ++j) {
    signs(2 * j, j) = 1.0;
    signs(2 * j + 1, j) = -1.0;
  }
  return product(transposed(ends), signs);
}

// In whitened scores z, w <- sum (w'z)^2 z climbs to a direction of greatest skewness, which for
// two clusters of unequal size is the one that separates them (Loperfido, 2013).
arma::mat project_on_skewed(arma::mat scores, const arma::uvec& sample) {
  constexpr Index kSteps = 8;
  const arma::rowvec sd = arma::stddev(scores.rows(sample));
  scores.each_row() -= arma::mean(scores.rows(sample));
  scores.each_row() /= arma::clamp(sd, std::numeric_limits<double>::min(), arma::datum::inf);
  const arma::mat z = scores.rows(sample);
  arma::mat directions(z.n_cols, z.n_cols, arma::fill::eye);
  for (Index step = 0; step < kSteps; ++step) {
    directions = product(transposed(z), arma::mat(arma::square(product(z, directions))));
    directions.each_row() /= arma::max(arma::abs(directions)) + kEpsilon;
  }
  return product(scores, directions);
}

// Raises `result` to the standardised projections. The two rows that define a direction lie far
// out on it if there are many variables, so it does not judge them.
void take_largest(const View& projections, const arma::umat& defining, const arma::uvec& sample,
                  const UnivariateMcd& spread, arma::vec& result) {
  std::vector<Spread> spreads(projections.cols);
  parallel_for(projections.cols, [&](Index j) {
    arma::vec column(projections.column(j), projections.rows, false, true);
    spreads[j] = spread(column(sample));
    if (!defining.is_empty()) column(defining.col(j)).fill(spreads[j].center);
  });
  parallel_pieces({0, result.n_elem}, 2048, [&](Range rows) {
    for (Index j = 0; j < projections.cols; ++j) {
      const auto [center, scale] = spreads[j];
      // Most rows tie in this direction, which says nothing of how far the others are.
      if (scale <= 1e-10 * std::abs(center)) continue;
      const double factor = 1.0 / scale;
      for (Index i = rows.first; i < rows.end(); ++i)
        result[i] = std::max(result[i], std::abs(projections(i, j) - center) * factor);
    }
  });
}

}  // namespace

arma::uvec representative_rows(const Data& data, const arma::vec& weights) {
  const Index n = data.rows();
  // Distances that tie but for rounding are ordered by a projection in no special direction.
  const std::vector<double> squares = data.row_squares(Side::kTall);
  arma::vec direction(data.cols());
  PrivateRandom(kSeed).fill(direction.memptr(), direction.n_elem);
  arma::vec projections(n);
  data.multiply(Side::kTall, direction, projections);
  std::vector<std::tuple<float, double, Index>> order(n);
  for (Index i = 0; i < n; ++i)
    order[i] = {static_cast<float>(std::log(squares[i])), projections[i], i};
  std::sort(order.begin(), order.end());

  const bool takes_all = n <= kSampleSize && weights.min() == weights.max();
  arma::uvec sample(takes_all ? n : kSampleSize);
  const double spacing = arma::accu(weights) / static_cast<double>(sample.n_elem);
  double passed = 0.0;
  Index found = 0;
  for (const auto& entry : order) {
    const Index row = std::get<Index>(entry);
    passed += weights[row];
    while (found < sample.n_elem && (static_cast<double>(found) + 0.499) * spacing < passed)
      sample[found++] = row;
  }
  return sample;
}

arma::vec outlyingness(const Data& data, const arma::uvec& sample, const arma::mat& scores,
                       const UnivariateMcd& spread) {
  constexpr Index kBatchEntries = Index{1} << 20U;
  constexpr Index kMaxBatch = 64;
  arma::vec result(data.rows(), arma::fill::zeros);
  arma::mat skewed = project_on_skewed(scores, sample);
  take_largest(skewed, {}, sample, spread, result);
  const arma::umat pairs = choose_pairs(sample);
  const Index fitting = round_up(ceil_div(kBatchEntries, data.rows() + data.cols()), kBlockWidth);
  const Index batch = std::min(fitting, kMaxBatch);
  arma::mat buffer = uninitialized(data.rows(), std::min<Index>(batch, pairs.n_cols));
  for_each_piece({0, pairs.n_cols}, batch, [&](Range some) {
    const arma::umat defining = pairs.cols(some.first, some.end() - 1);
    const View projections = View(buffer).column_block({0, some.size});
    data.multiply(Side::kTall, differences(data, defining), projections);
    take_largest(projections, defining, sample, spread, result);
  });
  return result;
}

}  // namespace loadstone
