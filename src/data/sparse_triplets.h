#pragma once

#include <cstdint>

#include "data/sparse_parts.h"

namespace loadstone {

// A copy of a very sparse A as a plain list of entries, at 16 bytes each. With a
// few entries in a column, a loop over columns is all mispredicted branches.
class SparseTriplets {
 public:
  SparseTriplets(const SparseParts& parts, Side side, Index entries);

  // out = A'A in, for at most kPairWidth columns.
  void multiply_normal(const View& in, const View& out);

 private:
  using Pair = double __attribute__((vector_size(kPairWidth * sizeof(double))));

  struct Entry {
    std::uint32_t row;
    std::uint32_t column;
    double value;
  };

  // Some rows of A, and room for their part of T = A V and of S'T.
  struct Slab {
    Range rows{};
    std::vector<Entry> entries;
    std::vector<Pair> middle;
    std::vector<Pair> image;
    Pair along_u{};
  };

  void multiply_slab(const Pair& along_w, Slab& slab) const;

  std::vector<double> u_;
  std::vector<double> w_;
  std::vector<Pair> pairs_;
  std::vector<Slab> slabs_;
};

}  // namespace loadstone
