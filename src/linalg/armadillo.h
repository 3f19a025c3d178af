#ifndef LOADSTONE_ARMADILLO_H
#define LOADSTONE_ARMADILLO_H

// Every file gets Armadillo from here, so that all see one configuration: linked
// to R's LAPACK, with no OpenMP and no output of its own.
#define ARMA_64BIT_WORD
#define ARMA_DONT_USE_WRAPPER
#define ARMA_DONT_USE_OPENMP
#define ARMA_DONT_USE_ARPACK
#define ARMA_DONT_USE_SUPERLU
#define ARMA_DONT_USE_HDF5
#define ARMA_DONT_PRINT_EXCEPTIONS
#define ARMA_WARN_LEVEL 0
#define ARMA_COUT_STREAM loadstone::null_stream()
#define ARMA_CERR_STREAM loadstone::null_stream()

#include <ostream>

namespace loadstone {

inline std::ostream& null_stream() {
  static std::ostream stream(nullptr);
  return stream;
}

}  // namespace loadstone

#include <armadillo>

#endif
