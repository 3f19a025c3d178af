#pragma once

#include "linalg/armadillo.h"
#include "linalg/packing.h"
#include "linalg/product.h"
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

inline double dot(const double* x, const double* y, Index count) {
  double result = 0.0;
  kernels().project(x, 0, count, 1, y, &result);
  return result;
}

// The length of a vector whose squares neither overflow nor underflow.
inline double length(const double* x, Index count) { return std::sqrt(dot(x, x, count)); }

}  // namespace loadstone
