#pragma once

#include "analysis/left_out.h"
#include "data/table.h"

// The T2 and Q of rows that are known to come from a fit's population. Q is in units of the first
// component's variance.
namespace loadstone {

// What a fit keeps of its sample.
struct FittedSample {
  arma::vec sdev;
  bool has_all_values;
  double rest;  // the variance that `sdev` leaves out, in units of the first
  double rows;
  double effective_rows;
  bool centred;
  bool standardized;
  std::vector<double> binomial_means;  // empty under any other scaling
  Operand rotation;
  Operand scores;  // NaN for a row that has none
  // Each is empty, or has a value for each row of the scores.
  std::vector<double> distances;
  std::vector<double> weights;  // zero for a row that is no part of the sample
  std::vector<double> gap_shares;
};

struct ReferenceRows {
  std::vector<Remoteness> distances;
  std::vector<double> gap_shares;
  std::vector<double> weights;  // in the fit
};

// The first and second power sums of the eigenvalues after the k-th.
PowerSums remaining_variance(const FittedSample& sample, Index k);

// The fitted rows as they are or, with `as_new`, each as if it had been left out of the fit.
ReferenceRows fitted_reference(const FittedSample& sample, Index k, bool as_new);

// The same for rows that normal data with the sample's eigenvalues would have.
ReferenceRows normal_reference(const FittedSample& sample, Index k, bool as_new);

}  // namespace loadstone
