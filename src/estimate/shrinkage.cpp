#include "estimate/shrinkage.h"

#include <complex>

// A component leans towards the noise of the rows that it was fitted to, which new rows do not
// share. With sample eigenvalues d from N degrees of freedom, their scores shrink by
//   1 / (1 + sum_{i != j} d_i / (d_j - d_i) / N)
// if d_j stands clear of the noise (Dey and Lee, 2019). For white noise, the sum over it has the
// closed form of Lee, Zou and Wright (2010).
namespace loadstone {
namespace {

// What is left after some components, taken to be white.
struct Noise {
  double variance;
  double aspect;  // dimensions over degrees of freedom

  double edge() const { return variance * (1.0 + std::sqrt(aspect)) * (1.0 + std::sqrt(aspect)); }

  // Its part of the sum is aspect / (l - 1), for the l that solves d = l + aspect l / (l - 1).
  double pull(double value) const {
    if (variance == 0.0) return 0.0;
    const double d = value / variance;
    const double b = d + 1.0 - aspect;
    return aspect / (0.5 * (b + std::sqrt(std::max(b * b - 4.0 * d, 0.0))) - 1.0);
  }
};

Noise noise_after(const SampleSpectrum& spectrum, Index count, double rest) {
  const double dimensions = std::max(spectrum.dimensions - static_cast<double>(count), 1.0);
  const double freedom = std::max(spectrum.freedom - static_cast<double>(count), 1.0);
  return {std::max(rest, 0.0) / dimensions, dimensions / freedom};
}

}  // namespace

double even_dimensions(const SampleSpectrum& spectrum, const Operand& rotation,
                       const arma::vec& column_sd) {
  // More components would take much of the noise with them.
  const Index leading = std::min(rotation.cols(), static_cast<Index>(0.25 * spectrum.freedom));
  arma::vec rest = arma::square(column_sd / column_sd.max());
  rest /= arma::accu(rest);
  for (Index j = 0; j < leading; ++j)
    rest -= spectrum.shares[j] * arma::square(to_matrix(rotation.column_block({j, 1})));
  const double sum = arma::accu(rest);
  constexpr double kRounding = 1e-10;
  if (!(sum > kRounding)) return spectrum.dimensions;
  const double even = static_cast<double>(leading) + sum * sum / arma::accu(arma::square(rest));
  return std::min(even, spectrum.dimensions);
}

std::vector<double> score_shrinkage(const SampleSpectrum& spectrum, Index count) {
  const std::vector<double>& d = spectrum.shares;
  // The components that stand clear are those up to the last that is beyond the edge of the rest.
  // Beyond half the degrees of freedom, too few are left to tell.
  const double most = std::min(spectrum.dimensions - 1.0, 0.5 * spectrum.freedom);
  Index clear = 0;
  Noise noise = noise_after(spectrum, 0, 1.0);
  double rest = 1.0;
  for (Index j = 0; j < d.size() && static_cast<double>(j) < most; ++j) {
    rest -= d[j];
    const Noise after = noise_after(spectrum, j + 1, rest);
    if (d[j] <= after.edge()) continue;
    clear = j + 1;
    noise = after;
  }
  std::vector<double> shrinkage(count, 1.0);
  for (Index j = 0; j < count; ++j) {
    if (j >= clear) {
      // New rows have the variance of the noise in any direction within it.
      if (d[j] > noise.variance && noise.variance > 0.0)
        shrinkage[j] = std::sqrt(noise.variance / d[j]);
      continue;
    }
    // Noise couples the components, with this variance, and so pushes close eigenvalues apart.
    // That is undone.
    const double coupling =
        noise.variance * (2.0 * d[j] - noise.aspect * noise.variance) / spectrum.freedom;
    // Close eigenvalues are not told apart, so the sum is taken a little off the real axis. It then
    // holds within a bulk of them too (Ledoit and Peche, 2011).
    const double blur = 0.4 * (d[j] - noise.aspect * noise.variance);
    double push = 0.0;
    std::complex<double> sum;
    for (Index i = 0; i < clear; ++i) {
      const double gap = d[j] - d[i];
      if (gap == 0.0) continue;
      push += 2.0 * coupling * gap / (gap * gap + coupling);
      sum += d[i] / std::complex<double>(gap, blur) / spectrum.freedom;
    }
    sum += noise.pull(std::max(d[j] - push, noise.edge())) *
           (1.0 - static_cast<double>(clear) / spectrum.freedom);
    shrinkage[j] = 1.0 / std::max(std::abs(1.0 + sum), 1.0);
  }
  return shrinkage;
}

}  // namespace loadstone
