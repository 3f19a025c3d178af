#pragma once

#include <cstdint>

#include "estimate/estimate.h"

// The spectra of variables that have nothing in common. A line has the standard deviation of each
// component that such data exceed at most one time in twenty.
namespace loadstone {

// For normal variables, rescaled in each draw to exactly these standard deviations.
arma::vec normal_line(const arma::vec& sd, double degrees, Index draws, std::uint64_t seed);

// For the table's own values, shuffled within each variable and estimated as the table was. Gaps
// and weights stay in their places. NaN if no draw can be estimated.
arma::vec permuted_line(const Table& table, const Spec& spec, Index count, Index draws,
                        std::uint64_t seed);

// Whether the tails of complete data are so far from normal that normal_line() would be wrong.
bool tails_matter(const Table& table);

// The eigenvalues of white noise of unit variance, at the middles of `count` equal shares, from
// the largest down (Marchenko and Pastur, 1967). `ratio` is the short side over the long.
arma::vec white_spectrum(double ratio, Index count);

}  // namespace loadstone
