#pragma once

#include "estimate/preparation.h"

namespace loadstone {

// A covariance matrix of the centred and scaled columns that was put together pair by pair.
struct Covariance {
  arma::mat matrix;
  std::vector<double> scale;
};

// Its `negative` eigenvalues are noted and set to zero, and its trace is kept.
// Gaps are completed by regression.
Prepared prepare_indefinite(const Covariance& covariance, const ColumnMoments& moments,
                            const Scaling& scaling);

// The completion under the covariance with these eigenvectors and eigenvalues.
Completion regress_on_row(arma::mat vectors, const arma::vec& values);

}  // namespace loadstone
