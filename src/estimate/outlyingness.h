#pragma once

#include "data/data.h"
#include "estimate/mcd.h"

namespace loadstone {

// At most about a thousand rows that stand for all: evenly spaced by weight in the order of their
// distance from the centre, so that neither a seed nor the order of the rows matters.
arma::uvec representative_rows(const Data& data, const arma::vec& weights);

// Stahel and Donoho's outlyingness: the most robust standard deviations that a row lies from the
// centre in any direction. The directions are those through two rows of the sample, and the most
// skewed ones among `scores`, the leading classical scores, where a cluster that tilts them shows.
arma::vec outlyingness(const Data& data, const arma::uvec& sample, const arma::mat& scores,
                       const UnivariateMcd& spread);

}  // namespace loadstone
