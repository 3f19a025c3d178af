#pragma once

#include "data/data.h"
#include "linalg/matrix.h"

namespace loadstone {

// All that a PCA needs of a set of rows. F'F is their centred cross-product;
// keeping F in its place keeps the digits of the small components.
struct Summary {
  SampleSize size;
  std::vector<Extended> means;
  arma::mat factor;  // no more rows than columns, and upper triangular if square
};

Summary summarize(const Table& table);

// The summary of rows with the given means and any F.
Summary summarize(const SampleSize& size, std::vector<Extended> means, const arma::mat& factor);

// The summary of the rows of both. Nothing is subtracted, so nothing cancels.
Summary merge(const Summary& a, const Summary& b);

// Gaps can be filled with means that only the last chunk settles, because a filled
// column is linear in its fill. Such a summary has a column for each variable that is
// 1 in its gaps, and then the variables, filled with their means so far.
Summary summarize_filled(const Table& table);
Summary merge_filled(Summary a, Summary b);

// Has no rows to read, but the moments and the products of those summarised.
std::shared_ptr<const Storage> summary_storage(std::shared_ptr<const Summary> summary);

}  // namespace loadstone
