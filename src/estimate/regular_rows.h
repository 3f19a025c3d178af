#pragma once

#include <functional>

#include "data/data.h"
#include "estimate/mcd.h"

namespace loadstone {

// Every row's place under an ordinary fit of some of them.
struct Placement {
  Points scores;
  arma::vec distances;  // from the components
};

// The rows among which outliers are sought.
struct Candidates {
  const Data& centred;  // at their medians, and without weights
  arma::vec weights;    // all positive
  arma::uvec sample;    // from representative_rows()
  Points classical;     // their scores on a few more ordinary components than are wanted
  // By the fit of the rows whose entry is not zero.
  std::function<Placement(const arma::vec& kept)> place;
};

// The weights, with zeros for the outliers. The search assumes that `clean_share` of the weight is
// clean, and keeps at least `least_share`.
arma::vec regular_rows(const Candidates& rows, double clean_share, double least_share);

}  // namespace loadstone
