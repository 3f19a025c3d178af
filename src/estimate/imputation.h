#pragma once

#include "estimate/preparation.h"

namespace loadstone {

// Those of a RowModel with components of the given variances. The noise is the
// mean of the other eigenvalues, in data that have so many dimensions.
arma::vec noise_shares(const arma::vec& variances, double total, Index dimensions);

// The table with the values in its holes that their rows' reconstructions
// reproduce. A row with no data keeps its gaps.
Table complete_rows(const Table& table, const Scaling& scaling, const RowModel& model);

// Regularised iterative PCA (Josse and Husson, 2012) with k components: fits the
// completed table and completes it anew until the values settle. Notes the
// `iterations`, the last `change` in standard deviations, and the imputed `cells`.
class Imputation final : public Preparation {
 public:
  explicit Imputation(Index k) : k_(k) {}
  Prepared prepare(const Table& table, const ScalingRequest& request) const override;

 private:
  Index k_;
};

}  // namespace loadstone
