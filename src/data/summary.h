#pragma once

#include "data/data.h"
#include "linalg/matrix.h"

namespace loadstone {

// All that a PCA needs of a set of rows. F'F is their centred cross-product;
// keeping F in its place keeps the digits of the small components.
struct Summary {
  double count = 0.0;
  std::vector<Extended> means;
  arma::mat factor;  // no more rows than columns, and upper triangular if square

  // Of the first `cols` columns.
  Moments moments(Index cols) const;
};

Summary summarize(const Table& table);

// The summary of rows with the given means and any F.
Summary summarize(double count, std::vector<Extended> means, const arma::mat& factor);

// The summary of the rows of both. Nothing is subtracted, so nothing cancels.
Summary merge(const Summary& a, const Summary& b);

// A few rows with the cross-product that the first `cols` summarised columns have
// after centring and scaling, for the solvers to decompose.
class SummaryData {
 public:
  SummaryData(const Summary& summary, Index cols, const ScalingRequest& request);
  SummaryData(const SummaryData&) = delete;
  SummaryData& operator=(const SummaryData&) = delete;

  // That of the original rows.
  const Scaling& scaling() const { return scaling_; }
  const Data& data() const { return data_; }

 private:
  Scaling scaling_;
  arma::mat rows_;
  DenseTable table_;
  Scaling row_scaling_;
  Data data_;
};

}  // namespace loadstone
