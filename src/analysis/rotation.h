#pragma once

#include <string>

#include "linalg/matrix.h"

namespace loadstone {

// The matrix T that makes `loadings` T simple, by "varimax", "quartimax" or
// "promax". With `normalize`, rows count equally whatever their length (Kaiser).
arma::mat simple_structure(const arma::mat& loadings, const std::string& method, bool normalize);

// The orthogonal T that brings `loadings` T closest to `target`.
arma::mat procrustes(const arma::mat& loadings, const arma::mat& target);

// The variance of each component of `loadings` T, which adds up to that of the
// unrotated ones also if T is oblique.
arma::vec rotated_variances(const arma::mat& loadings, const arma::mat& t);

// T with its columns ordered by that variance and signed by the sign rule.
arma::mat arrange_rotation(const arma::mat& loadings, const arma::mat& t);

// The columns of `loadings` in the order and with the signs that fit `target` best.
arma::mat align_columns(const arma::mat& loadings, const arma::mat& target);

}  // namespace loadstone
