#include "analysis/reference_rows.h"

#include "analysis/null_spectrum.h"
#include "runtime/parallel.h"
#include "runtime/random.h"
#include "runtime/sorting.h"

namespace loadstone {
namespace {

// Enough to put a rate of 5% within 0.2%.
constexpr Index kMostRows = 12000;
constexpr Index kPieceRows = 64;

// Eigenvalues in units of the first, each standing for `counts` of them.
struct Eigenvalues {
  std::vector<double> values;
  std::vector<double> counts;

  // Keeps them strictly decreasing and above rounding.
  void add(double value, double count) {
    if (!(value > 1e-30)) return;
    values.push_back(values.empty() ? value : std::min(value, values.back() * (1.0 - 1e-10)));
    counts.push_back(count);
  }
};

// Eigenvalues that were not computed are taken to be those of white noise. The largest stand
// alone, because a row that is left out mixes them with the last that were computed.
Eigenvalues spectrum_of(const FittedSample& sample) {
  constexpr Index kAlone = 8;
  constexpr Index kGroups = 16;
  Eigenvalues spectrum;
  for (const double sdev : sample.sdev) spectrum.add(std::pow(sdev / sample.sdev[0], 2), 1.0);
  const auto known = static_cast<double>(sample.sdev.n_elem);
  const double rows = sample.rows - 1.0 - known;
  const double columns = static_cast<double>(sample.rotation.rows()) - known;
  const double dimensions = std::min(rows, columns);
  if (sample.has_all_values || dimensions < 1.0) return spectrum;
  const auto count = static_cast<Index>(dimensions);
  arma::vec white = white_spectrum(dimensions / std::max(rows, columns), count);
  white *= sample.rest / arma::accu(white);
  // If the last computed value is noise too, the others must start a step below it.
  const double mean = sample.rest / dimensions;
  const double room = spectrum.values.back() - mean;
  const double needed = count > 1 ? 2.0 * white[0] - white[1] - mean : 0.0;
  if (room > 0.0 && room < needed) white = mean + (white - mean) * (room / needed);
  for (Index j = 0, size = 1; j < count; j += size) {
    size = std::min(j < kAlone ? 1 : count / kGroups + 1, count - j);
    spectrum.add(arma::mean(white.subvec(j, j + size - 1)), static_cast<double>(size));
  }
  return spectrum;
}

double entry(const std::vector<double>& values, Index row, double otherwise) {
  return values.empty() ? otherwise : values[row];
}

Remoteness in_sample(const Eigenvalues& spectrum, const std::vector<double>& squares, Index k) {
  Remoteness result;
  for (Index j = 0; j < k; ++j) result.t2 += squares[j] / spectrum.values[j];
  for (Index j = k; j < squares.size(); ++j) result.q += squares[j];
  return result;
}

// How much a row's squares grow, on average, under scales that were found without it.
double mean_rescaling(const FittedSample& sample) {
  const double n = sample.effective_rows;
  // For normal data, 1 / variance is too large by (n - 1) / (n - 3).
  if (sample.standardized) return 1.0 + 2.0 / std::max(n - 3.0, 2.0);
  if (sample.binomial_means.empty()) return 1.0;
  // A row takes the share (1 - 2f)^2 / (2f (1 - f) (n - 1)) of a binomial variance with it: about
  // 1 / c for c copies of a rare allele. A variant with one copy goes altogether.
  double sum = 0.0;
  for (const double mean : sample.binomial_means) {
    const double share = 2.0 * (1.0 - mean) * (1.0 - mean) / (mean * (2.0 - mean) * (n - 1.0));
    if (share < 2.0 / 3.0) sum += 1.0 / (1.0 - share);
  }
  return sum / static_cast<double>(sample.binomial_means.size());
}

// How leaving out a row that has this share of the weight changes the fit.
struct Removal {
  Removal(const FittedSample& sample, double share, double growth) : rescaling(growth) {
    const double rest = std::max(1.0 - share, 1e-3);
    const double n = sample.effective_rows;
    shift = sample.centred ? 1.0 / (rest * rest) : 1.0;
    pull = share * std::sqrt(shift) * n / (n - 1.0);
    shrinkage = rest;
  }

  Remoteness apply(const Eigenvalues& spectrum, const std::vector<double>& squares, Index k) const {
    const Remoteness found = left_out(spectrum.values, squares, pull, k);
    return {found.t2 * shift * shrinkage * rescaling, found.q * shift * rescaling};
  }

  double shift;      // of the row's square, as the mean moves away from it
  double pull;       // the covariance loses pull t t',
  double shrinkage;  // and its divisor this factor
  double rescaling;  // of the row's square, under standard deviations that were found without it
};

// From the row's standardised values, whose own part in each standard deviation caps them.
double own_rescaling(const arma::rowvec& values, const Removal& removal) {
  const arma::rowvec squares = arma::square(values);
  const double own = arma::accu(squares);
  const arma::rowvec remaining = arma::clamp(1.0 - removal.pull * squares, 0.01, 1.0);
  return own > 0.0 ? removal.shrinkage * arma::accu(squares / remaining) / own : 1.0;
}

// A row's squared scores. Its distance from the kept components is spread over the others.
// If there are none, it is returned.
double read_squares(const FittedSample& sample, const Eigenvalues& spectrum, Index row,
                    std::vector<double>& squares) {
  const Index held = std::min(sample.scores.cols(), squares.size());
  double distance = std::pow(entry(sample.distances, row, 0.0) / sample.sdev[0], 2);
  for (Index j = 0; j < sample.scores.cols(); ++j) {
    const double square = std::pow(*sample.scores.stored(row, j) / sample.sdev[0], 2);
    if (j < held) squares[j] = square;
    if (j >= held) distance += square;
  }
  double rest = 0.0;
  for (Index j = held; j < squares.size(); ++j) rest += spectrum.values[j] * spectrum.counts[j];
  for (Index j = held; j < squares.size(); ++j)
    squares[j] = distance * spectrum.values[j] * spectrum.counts[j] / rest;
  return held < squares.size() ? 0.0 : distance;
}

// The squares from `first` on are expected values. Real ones vary about them, with the same sum.
void draw_squares(const Eigenvalues& spectrum, Index first, PrivateRandom& random,
                  std::vector<double>& squares) {
  double before = 0.0;
  double after = 0.0;
  for (Index j = first; j < squares.size(); ++j) {
    before += squares[j];
    squares[j] *= random.chi_squared(spectrum.counts[j]) / spectrum.counts[j];
    after += squares[j];
  }
  for (Index j = first; j < squares.size() && after > 0.0; ++j) squares[j] *= before / after;
}

ReferenceRows some_of(const ReferenceRows& all, const std::vector<Index>& which) {
  return {pick(all.distances, which), pick(all.gap_shares, which), pick(all.weights, which)};
}

// Sorted, and spaced evenly in Q, so that the order of the rows does not matter.
std::vector<Index> thinned(const std::vector<Remoteness>& distances) {
  const Index n = distances.size();
  std::vector<Index> order =
      sorted_positions(n, [&](Index i) { return std::pair(distances[i].q, distances[i].t2); });
  if (n <= kMostRows) return order;
  std::vector<Index> chosen(kMostRows);
  for (Index i = 0; i < kMostRows; ++i) chosen[i] = order[(2 * i + 1) * n / (2 * kMostRows)];
  return chosen;
}

}  // namespace

PowerSums remaining_variance(const FittedSample& sample, Index k) {
  const Eigenvalues spectrum = spectrum_of(sample);
  PowerSums sums;
  for (Index j = k; j < spectrum.values.size(); ++j) {
    sums.linear += spectrum.counts[j] * spectrum.values[j];
    sums.square += spectrum.counts[j] * spectrum.values[j] * spectrum.values[j];
  }
  return sums;
}

ReferenceRows fitted_reference(const FittedSample& sample, Index k, bool as_new) {
  const Eigenvalues spectrum = spectrum_of(sample);
  std::vector<Index> rows;
  ReferenceRows all;
  double present = 0.0;
  std::vector<double> scratch(spectrum.values.size());
  for (Index row = 0; row < sample.scores.rows(); ++row) {
    if (row % 1024 == 0) checkpoint();
    if (std::isnan(*sample.scores.stored(row, 0)) || !(entry(sample.weights, row, 1.0) > 0.0))
      continue;
    rows.push_back(row);
    const double beyond = read_squares(sample, spectrum, row, scratch);
    all.distances.push_back(in_sample(spectrum, scratch, k));
    all.distances.back().q += beyond;
    all.gap_shares.push_back(entry(sample.gap_shares, row, 0.0));
    all.weights.push_back(entry(sample.weights, row, 1.0));
    present += all.weights.back() * (1.0 - all.gap_shares.back());
  }
  if (!as_new) return all;

  const std::vector<Index> chosen = thinned(all.distances);
  ReferenceRows result = some_of(all, chosen);
  rows = pick(rows, chosen);
  const double rescaling = mean_rescaling(sample);
  const bool has_values = sample.standardized && sample.has_all_values &&
                          sample.scores.cols() >= spectrum.values.size();
  parallel_pieces({0, rows.size()}, kPieceRows, [&](Range piece) {
    arma::mat scores(piece.size, has_values ? sample.scores.cols() : 0);
    for (Index j = 0; j < scores.n_cols; ++j) {
      for (Index i = 0; i < piece.size; ++i)
        scores.at(i, j) = *sample.scores.stored(rows[piece.first + i], j);
    }
    const arma::mat values = has_values ? product(scores, sample.rotation.t()) : arma::mat();
    std::vector<double> squares(spectrum.values.size());
    PrivateRandom random(piece.first);
    for (Index i = piece.first; i < piece.end(); ++i) {
      // A variable's loadings rest on the rows that have it.
      Removal removal(sample, result.weights[i] / present, rescaling);
      if (has_values) removal.rescaling = own_rescaling(values.row(i - piece.first), removal);
      const double beyond = read_squares(sample, spectrum, rows[i], squares);
      draw_squares(spectrum, sample.scores.cols(), random, squares);
      result.distances[i] = removal.apply(spectrum, squares, k);
      result.distances[i].q += beyond * removal.shift * removal.rescaling;
    }
  });
  return result;
}

// Given the eigenvalues, a normal row's standardised scores lie evenly on a sphere in n - 1
// dimensions, of squared radius (n - 1)^2 / n.
ReferenceRows normal_reference(const FittedSample& sample, Index k, bool as_new) {
  constexpr Index kLeastRows = 3000;
  constexpr Index kMostWork = 4000000;
  const Eigenvalues spectrum = spectrum_of(sample);
  const Index dimensions = spectrum.values.size();
  const Index count = std::clamp(kMostWork / (dimensions * k), kLeastRows, kMostRows);
  const double n = sample.effective_rows;
  const double others = n - 1.0 - static_cast<double>(dimensions);
  const Removal removal(sample, 1.0 / n, mean_rescaling(sample));
  ReferenceRows result{std::vector<Remoteness>(count), std::vector<double>(count),
                       std::vector<double>(count, 1.0)};
  parallel_pieces({0, count}, kPieceRows, [&](Range piece) {
    PrivateRandom random(piece.first);
    std::vector<double> squares(dimensions);
    for (Index i = piece.first; i < piece.end(); ++i) {
      double radius = others > 0.0 ? random.chi_squared(others) : 0.0;
      for (double& square : squares) radius += square = std::pow(random.normal(), 2);
      const double size = std::max(n - 1.0, static_cast<double>(dimensions)) * (n - 1.0) / n;
      for (Index j = 0; j < dimensions; ++j) squares[j] *= spectrum.values[j] * size / radius;
      result.distances[i] =
          as_new ? removal.apply(spectrum, squares, k) : in_sample(spectrum, squares, k);
    }
  });
  return result;
}

}  // namespace loadstone
