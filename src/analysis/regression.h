#pragma once

#include "data/summary.h"

namespace loadstone {

// The least squares fit of a response on the first k scores, with an intercept.
// With centred scores T = QR, the slopes are R^-1 Q'y and their covariance is
// sigma^2 R^-1 R^-T.
struct LeastSquares {
  arma::mat root;     // R^-1
  arma::vec effects;  // Q'y
  arma::vec slopes;
  arma::vec inflation;  // of each slope's variance, by the other scores
  double intercept;     // at scores of zero
  double residual_norm;
};

// `joint` summarises scores and, in column `response`, the response.
LeastSquares least_squares(const Summary& joint, Index k, Index response);

// The summary of the scores X W of the first columns, beside the remaining ones.
Summary summarize_scores(const Summary& summary, const Scaling& scaling, const Operand& weights);

// The diagonal of the inverse correlation matrix, from all the components, of which
// `rank` are real. It is infinite for a variable that takes part in an exact dependency.
arma::vec inflation_factors(const arma::vec& sdev, const arma::mat& rotation,
                            const arma::vec& column_sd, Index rank);

}  // namespace loadstone
