#pragma once

#include "data/holes.h"
#include "data/scaling.h"
#include "linalg/matrix.h"

// What a normal model of the rows expects in their gaps.
namespace loadstone {

// A complete row x is reconstructed as V diag(1 - noise_share) V'x. If component
// j has variance l_j and all other directions have variance s, its noise share
// is s / l_j, and the reconstruction is the normal model's expectation.
struct RowModel {
  arma::mat vectors;
  arma::vec noise_share;
  // Those that make s one, if the model does not share the fit's. A constant has scale zero.
  std::vector<double> center = {};
  std::vector<double> scale = {};

  Scaling own_scaling() const;
};

// Those of a RowModel with components of the given variances. The noise is the
// mean of the other eigenvalues, in data that have so many dimensions.
arma::vec noise_shares(const arma::vec& variances, double total, Index dimensions);

// The holes of each row.
class RowHoles {
 public:
  struct Hole {
    Index number;
    Index column;
  };

  RowHoles(const Holes& holes, Index rows);

  Index size() const { return holes_.size(); }
  Index count(Index row) const { return starts_[row + 1] - starts_[row]; }
  Hole at(Index row, Index i) const { return holes_[starts_[row] + i]; }

 private:
  std::vector<Index> starts_;
  std::vector<Hole> holes_;
};

enum class GapSpread { kNone, kVariances, kCovariances };

struct Expectation {
  std::vector<double> fill;  // for each hole
  // The weighted sum over the rows of the covariance of their gaps, given their values, in units
  // of s: the whole matrix, or its diagonal as a column.
  arma::mat spread;
};

Expectation expect_gaps(const Table& table, const RowHoles& holes, const Scaling& scaling,
                        const RowModel& model, GapSpread spread);

// The table with the values in its holes that their rows' reconstructions
// reproduce. A row with no data keeps its gaps.
Table complete_rows(const Table& table, const Scaling& scaling, const RowModel& model);

}  // namespace loadstone
