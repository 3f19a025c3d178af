#pragma once

#include <cstdint>
#include <vector>

#include "data/table.h"
#include "linalg/matrix.h"

namespace loadstone {

// The distinct values of a variable in increasing order, and the weight of the rows at each.
struct Margin {
  std::vector<double> values;
  std::vector<double> sizes;
};

Margin margin_of(const Table& table, Index column);

// A variable of which only the order counts.
struct Ordinal {
  arma::vec sizes;  // of its margin
  // Each row's place among the values. A gap comes after the last.
  std::vector<std::uint32_t> codes;
};

Ordinal as_ordinal(const Table& table, Index column);

// The weight below each value, plus half its own, as a share of all.
arma::vec mid_ranks(const arma::vec& sizes);

// The mean of a standard normal variable within each category.
arma::vec normal_means(const arma::vec& sizes);

// Each is computed from the rows that have both variables, and fails if either is constant there.
// A variable that is constant throughout has no correlations. Polychoric thresholds come from all
// the rows of each variable.
arma::mat polychoric_matrix(const std::vector<Ordinal>& variables, const Table& table);
arma::mat spearman_matrix(const std::vector<Ordinal>& variables, const Table& table);

}  // namespace loadstone
