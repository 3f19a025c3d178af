#pragma once

#include "linalg/armadillo.h"
#include "linalg/packing.h"
#include "linalg/product.h"
#include "linalg/vector.h"
#include "runtime/memory.h"

namespace loadstone {

inline arma::mat uninitialized(Index rows, Index cols) {
  arma::mat result(rows, cols, arma::fill::none);
  prepare_pages(result.memptr(), result.n_elem);
  return result;
}

inline arma::mat to_matrix(const Operand& a) {
  arma::mat result = uninitialized(a.rows(), a.cols());
  copy(a, result);
  return result;
}

// A B and A'A on the tile. Armadillo's operator* would call the BLAS, which may
// be slow, threaded, or unsafe off the main thread.
inline arma::mat product(const Operand& a, const Operand& b) {
  arma::mat result = uninitialized(a.rows(), b.cols());
  multiply(a, b, result);
  return result;
}

inline arma::mat gram(const Operand& a) {
  arma::mat result = uninitialized(a.cols(), a.cols());
  gram(a, result);
  return result;
}

inline Operand transposed(const Operand& a) { return a.t(); }

}  // namespace loadstone
