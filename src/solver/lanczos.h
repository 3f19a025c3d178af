#pragma once

#include <functional>

#include "linalg/matrix.h"

namespace loadstone {

// A symmetric positive semi-definite C, known through its products.
struct SymmetricOperator {
  Index order;
  Index width;  // of a block: kBlockWidth or kPairWidth
  double cost;  // of one product, as in Costs
  // out = C in, for at most `width` columns.
  std::function<void(const View& in, const View& out)> apply;
  double room = HUGE_VAL;  // the entries that a basis should keep within
};

// Estimates of the leading eigenvalues, and of |C v - value v| for each.
struct RitzPairs {
  arma::vec values;
  arma::vec residuals;
  // The share of each vector that lay in the random start, times the order. That is about the
  // width of a block for one eigenvector, and about their number for a mixture of many.
  arma::vec mixing;
};

// The number of vectors that the iteration usually holds when `count` are wanted.
Index basis_size(Index count, Index width);

// Thick-restart block Lanczos (Wu and Simon, 2000) on the complement of the
// first `locked` columns of `vectors`. It iterates until `accept` returns a
// positive number, writes that many vectors after the locked ones, and returns
// the number. It counts `steps_left` down, and returns 0 if they run out.
// `precision` is about the relative residual that `accept` will want.
Index lanczos(const SymmetricOperator& c, const View& vectors, Index locked, double precision,
              const std::function<Index(const RitzPairs&)>& accept, Index& steps_left);

}  // namespace loadstone
