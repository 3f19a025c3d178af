#pragma once

#include "linalg/matrix.h"

namespace loadstone {

// Speeds up the iteration x = F(x) by squared extrapolation (Varadhan and Roland, 2008). After two
// plain steps r and r + v from x, it leaps to x + 2 a r + a^2 v, with a = |r| / |v|. The leap goes
// the way of the steps, so a point that repels the iteration repels it too.
class Extrapolation {
 public:
  // Where to apply F next, given the last point and its image.
  arma::mat next(const arma::mat& point, arma::mat image);

 private:
  enum class Stage { kFirst, kSecond, kLeapt };
  Stage stage_ = Stage::kFirst;
  arma::mat step_;
  arma::mat fallback_;
  double longest_ = 4.0;  // the largest a that is allowed
};

}  // namespace loadstone
