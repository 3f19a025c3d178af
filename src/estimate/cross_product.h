#pragma once

#include <memory>
#include <vector>

#include "data/data.h"
#include "solver/lanczos.h"

namespace loadstone {

// S = X'X or a covariance matrix, for methods that need only its products and its diagonal.
struct CrossProduct {
  SymmetricOperator whole;
  arma::vec diagonal;
  // S[chosen, chosen]
  std::function<SymmetricOperator(const arma::uvec& chosen)> among;
};

CrossProduct cross_product(arma::mat formed);

// S is formed if that is cheaper than so many products with the data, which must outlive it.
CrossProduct cross_product(const Data& data, Index expected_products);

// C V, for any number of vectors.
arma::mat images(const SymmetricOperator& c, arma::mat vectors);

}  // namespace loadstone
