#pragma once

#include "linalg/matrix.h"

// The minimum covariance determinant (Rousseeuw, 1984), and the weighted statistics behind it.
namespace loadstone {

// The least value with at least `share` of the weight at or below it. Where that is exactly the
// share, the midpoint to the next.
double weighted_quantile(const arma::vec& values, const arma::vec& weights, double share);

// The weights, set to zero but for the rows with the least values that make up `share` of them.
arma::vec keep_least(const arma::vec& values, const arma::vec& weights, double share);

struct Spread {
  double center;
  double scale;
};

// The mean and standard deviation of the values near the tightest `share` of them, consistent for
// normal data.
class UnivariateMcd {
 public:
  explicit UnivariateMcd(double share);
  Spread operator()(arma::vec values) const;

 private:
  double share_;
  double reach_;       // of the reweighting, in standard deviations of the tightest values
  double correction_;  // for the variance of the values within reach
};

// Where rows lie. Values on a grid each stand for an interval, which adds a `blur` to the variance
// of each coordinate. Without it, the rows that tie in a count would look like an exact fit.
struct Points {
  arma::mat coordinates;
  arma::vec blur;
};

// All rows against the mean and covariance of the weighted ones, with the divisor sum(w).
struct Ellipsoid {
  arma::mat whitened;
  arma::vec distances;  // squared
  double log_determinant;
};

// Fails if the weighted rows are identical.
Ellipsoid fit_ellipsoid(const Points& points, const arma::vec& weights);

// Squared distances from the `share` of the weight with the least covariance determinant that
// concentration steps (Rousseeuw and Van Driessen, 1999) reach from the rows weighted by `start`.
// They are consistent for normal data.
arma::vec mcd_distances(const Points& points, const arma::vec& weights, const arma::vec& start,
                        double share);

// The share of normal rows that the reweighting of an MCD keeps.
constexpr double kReweightingLevel = 0.975;

}  // namespace loadstone
