#pragma once

#include <cstring>

#include "runtime/index.h"

// A kernel takes the instruction set of the function it is inlined into.
#define LOADSTONE_INLINE inline __attribute__((always_inline))
#define LOADSTONE_UNROLL _Pragma("GCC unroll 8")

namespace loadstone::simd {

template <Index Lanes>
struct VectorOf;
template <>
struct VectorOf<2> {
  using Type = double __attribute__((vector_size(16)));
};
template <>
struct VectorOf<4> {
  using Type = double __attribute__((vector_size(32)));
};
template <>
struct VectorOf<8> {
  using Type = double __attribute__((vector_size(64)));
};

template <Index Lanes>
using Vector = typename VectorOf<Lanes>::Type;

// Vectors travel by reference: by value, their ABI depends on the instruction set.
template <class V>
LOADSTONE_INLINE void load(V& vector, const double* from) {
  std::memcpy(&vector, from, sizeof(V));
}

template <class V>
LOADSTONE_INLINE void store(const V& vector, double* to) {
  const V copy = vector;
  std::memcpy(to, &copy, sizeof(V));
}

// Calls Kernel::step<V>(i, args...) on whole vectors, and then on single entries.
template <class Kernel, Index Lanes, class... Args>
LOADSTONE_INLINE void for_each_vector(Index count, Args... args) {
  Index i = 0;
  for (; i + Lanes <= count; i += Lanes) Kernel::template step<Vector<Lanes>>(i, args...);
  for (; i < count; ++i) Kernel::template step<double>(i, args...);
}

// Adds the two halves, until one lane is left.
template <class V>
LOADSTONE_INLINE double sum_lanes(const V& vector) {
  constexpr Index kHalf = sizeof(V) / sizeof(double) / 2;
  if constexpr (kHalf == 1) {
    return vector[0] + vector[1];
  } else {
    Vector<kHalf> halves[2];
    const V copy = vector;
    std::memcpy(halves, &copy, sizeof(V));
    return sum_lanes(halves[0] + halves[1]);
  }
}

}  // namespace loadstone::simd
