#pragma once

#include <functional>

#include "linalg/matrix.h"

// How far a matrix of loadings L is from a simple structure. Browne (2001) and
// Bernaards and Jennrich (2005) collect the formulas.
namespace loadstone {

// The value Q to minimise, and dQ/dL.
struct Complexity {
  double value;
  arma::mat gradient;
};

using Criterion = std::function<Complexity(const arma::mat& loadings)>;

Complexity oblimin(const arma::mat& loadings, double gamma);
Complexity crawford_ferguson(const arma::mat& loadings, double kappa);
Complexity geomin(const arma::mat& loadings, double delta);
Complexity simplimax(const arma::mat& loadings, Index zeros);
Complexity bifactor(const arma::mat& loadings);
Complexity oblimax(const arma::mat& loadings);
Complexity bentler(const arma::mat& loadings);
Complexity infomax(const arma::mat& loadings);
Complexity distance_to(const arma::mat& loadings, const arma::mat& target);

// These hold only under orthogonal rotation.
Complexity minimum_entropy(const arma::mat& loadings);
Complexity mccammon(const arma::mat& loadings);
Complexity tandem_one(const arma::mat& loadings);
Complexity tandem_two(const arma::mat& loadings);

}  // namespace loadstone
