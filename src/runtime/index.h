#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

namespace loadstone {

using Index = std::size_t;

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }

constexpr Index round_up(Index a, Index b) { return ceil_div(a, b) * b; }

// The greatest normal power of two that is at most `magnitude`.
inline double binary_unit(double magnitude) {
  return std::ldexp(1.0, std::ilogb(std::max(magnitude, std::numeric_limits<double>::min())));
}

// The half-open interval [first, first + size).
struct Range {
  Index first;
  Index size;

  constexpr Index end() const { return first + size; }

  // The i-th run of `step` indices; those at the end are short or empty.
  constexpr Range piece(Index i, Index step) const {
    const Index start = std::min(i * step, size);
    return {first + start, std::min(step, size - start)};
  }
};

// Calls visit(piece) on consecutive pieces of at most `step` indices.
template <class Visit>
void for_each_piece(Range range, Index step, const Visit& visit) {
  for (Index i = 0; i * step < range.size; ++i) visit(range.piece(i, step));
}

}  // namespace loadstone
