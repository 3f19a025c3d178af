#pragma once

#include <memory>
#include <optional>

#include "linalg/matrix.h"

namespace loadstone {

// A few components that dwarf the others, as a column in large units makes, and what they leave.
struct Dominant {
  arma::vec values;
  arma::mat vectors;
  std::shared_ptr<const ColumnSource> stored_rest;  // reads A, which must outlive it
  Operand rest;                                     // A less these components
};

// Looks for such components in G = A'A, at a cost that is small beside G's decomposition.
std::optional<Dominant> find_dominant(const Operand& a, const arma::mat& g);

}  // namespace loadstone
