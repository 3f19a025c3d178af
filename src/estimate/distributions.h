#pragma once

#include "runtime/index.h"

// R's own distribution functions may not be called off its thread.
namespace loadstone {

constexpr double kPi = 3.141592653589793;

double normal_density(double z);

// P(Z <= z), to full relative accuracy in the lower tail.
double normal_cdf(double z);

// Infinite at 0 and 1.
double normal_quantile(double probability);

double chi_squared_cdf(double x, Index degrees);

double chi_squared_quantile(double probability, Index degrees);

// P(F > f), by Paulson's (1942) normal approximation to the cube root of F.
double approximate_f_tail(double f, double numerator_degrees, double denominator_degrees);

}  // namespace loadstone
