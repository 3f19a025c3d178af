#include "estimate/distributions.h"

namespace loadstone {

double normal_density(double z) { return std::exp(-0.5 * z * z) / std::sqrt(2.0 * kPi); }

double normal_cdf(double z) { return 0.5 * std::erfc(-z / std::sqrt(2.0)); }

// Newton's method on log Phi, which is concave, rises to the root from any start below it.
double normal_quantile(double probability) {
  if (probability > 0.5) return -normal_quantile(1.0 - probability);
  if (probability <= 0.0) return -std::numeric_limits<double>::infinity();
  double z = -std::sqrt(-2.0 * std::log(probability));
  for (double step = 1.0; step > 1e-9; z += step) {
    const double below = normal_cdf(z);
    step = std::log(probability / below) * below / normal_density(z);
  }
  return z;
}

// P(x; d + 2) = P(x; d) - t(d), with t(d) = (x / 2)^(d / 2) exp(-x / 2) / Gamma(d / 2 + 1).
double chi_squared_cdf(double x, Index degrees) {
  if (x <= 0.0) return 0.0;
  const double half = 0.5 * x;
  const bool odd = degrees % 2 == 1;
  double result = odd ? std::erf(std::sqrt(half)) : 1.0;
  double log_term = odd ? 0.5 * std::log(4.0 * half / kPi) - half : -half;
  for (Index d = degrees % 2; d < degrees; d += 2) {
    result -= std::exp(log_term);
    log_term += std::log(x / static_cast<double>(d + 2));
  }
  return result;
}

double chi_squared_quantile(double probability, Index degrees) {
  double low = 0.0;
  double high = 100.0 + 3.0 * static_cast<double>(degrees);
  while (high - low > 1e-12 * (1.0 + low)) {
    const double middle = 0.5 * (low + high);
    (chi_squared_cdf(middle, degrees) < probability ? low : high) = middle;
  }
  return high;
}

double approximate_f_tail(double f, double numerator_degrees, double denominator_degrees) {
  const double above = 2.0 / (9.0 * numerator_degrees);
  const double below = 2.0 / (9.0 * denominator_degrees);
  const double root = std::cbrt(std::min(f, std::numeric_limits<double>::max()));
  return normal_cdf((1.0 - above - (1.0 - below) * root) / std::sqrt(above + below * root * root));
}

}  // namespace loadstone
