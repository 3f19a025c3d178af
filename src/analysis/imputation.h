#pragma once

#include "data/holes.h"
#include "data/scaling.h"
#include "linalg/matrix.h"

namespace loadstone {

// A complete row x is reconstructed as V diag(1 - noise_share) V'x. If component
// j has variance l_j and all other directions have variance s, its noise share
// is s / l_j, and the reconstruction is the normal model's expectation.
struct RowModel {
  arma::mat vectors;
  arma::vec noise_share;
};

// The values for the holes that their rows' reconstructions reproduce. A row
// with no data gets NaN.
std::vector<double> complete_rows(const std::shared_ptr<const Table>& table, const Scaling& scaling,
                                  const RowModel& model);

struct Imputation {
  std::shared_ptr<FilledTable> table;
  RowModel model;
  Index iterations;
  double change;  // the largest in the last iteration, in standard deviations
};

// Regularised iterative PCA (Josse and Husson, 2012) with k components: fits the
// completed table and completes it anew until the values settle.
Imputation impute(const std::shared_ptr<const Table>& table, const ScalingRequest& request, Index k,
                  const std::vector<double>& weights = {});

}  // namespace loadstone
