#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace loadstone {

// A supplementary variable, with a value for each row of the scores and NaN for a gap.
// A factor has `levels` > 0, and its values are the codes 1 to `levels`.
struct Covariate {
  const double* values = nullptr;
  Index levels = 0;
};

// A row for each covariate and a column for each component. What a constant covariate,
// or one with a level for each row, leaves undefined is NaN.
struct Associations {
  arma::mat r2;           // the weighted share of the scores' variance that is explained
  arma::mat correlation;  // NaN for a factor
  arma::mat score;        // the score statistic with a sandwich variance: chi-squared on `df`
  arma::vec df;
  arma::vec rows;  // those that have a value, scores and a positive weight
};

// No `weights` stands for equal ones.
Associations associate(const Operand& scores, const std::vector<double>& weights,
                       const std::vector<Covariate>& covariates);

}  // namespace loadstone
