#include <Rcpp/Lightest>

#include "kernel/kernels.h"
#include "runtime/cores.h"

using namespace loadstone;

// [[Rcpp::export(rng = false)]]
std::vector<std::string> core_tiles() {
  std::vector<std::string> names;
  for (const Kernels& set : supported_kernels()) names.emplace_back(set.name);
  return names;
}

// Chooses a position in core_tiles() and returns the name of the tile now in use.
// [[Rcpp::export(rng = false)]]
std::string core_use_tile(int position) {
  use_kernels(static_cast<Index>(position - 1));
  return kernels().name;
}

// [[Rcpp::export(rng = false)]]
int core_default_threads() { return static_cast<int>(default_threads()); }
