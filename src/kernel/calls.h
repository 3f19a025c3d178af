#pragma once

#include "kernel/block.h"

// Products of a block with calls of two bits, 32 to a word. The four bits of two calls choose one
// of 16 sums of rows, so a word takes 16 loads and additions from tables in the first cache.
namespace loadstone::simd {

// tables[m][a + 4 b] = values[2m][a] in[2m, ] + values[2m + 1][b] in[2m + 1, ], for the 32 rows of
// `in`. The four values of one row lie `step` after those of the last.
template <Index Lanes>
struct TabulateCalls {
  static LOADSTONE_INLINE void run(const double* values, Index step, const double* in,
                                   double* tables) {
    for (Index i = 0; i < kWordCalls; i += 2) {
      BlockRow<Lanes> first;
      BlockRow<Lanes> second;
      first.read(in + i * kBlockWidth);
      second.read(in + (i + 1) * kBlockWidth);
      for (Index b = 0; b < 4; ++b) {
        BlockRow<Lanes> base{};
        base.add(second, values[(i + 1) * step + b]);
        LOADSTONE_UNROLL
        for (Index a = 0; a < 4; ++a) {
          BlockRow<Lanes> sum = base;
          sum.add(first, values[i * step + a]);
          sum.write(tables + (8 * i + 4 * b + a) * kBlockWidth);
        }
      }
    }
  }
};

// out[i, ] += the sum over m of tables[m][the m-th four bits of one word of groups[i]].
template <Index Lanes>
struct LookUpCalls {
  static LOADSTONE_INLINE void run(const CallGroup* groups, Index word, Index count,
                                   const double* tables, double* out) {
    constexpr std::uint64_t kLowHalves = 0x7878787878787878U;
    constexpr Index kTable = 16 * kBlockWidth;
    for (Index i = 0; i < count; ++i) {
      // Each byte of these is where an entry starts in its table.
      const std::uint64_t starts[2] = {(groups[i].words[word] << 3U) & kLowHalves,
                                       (groups[i].words[word] >> 1U) & kLowHalves};
      BlockRow<Lanes> sums[2];
      sums[0].read(out + i * kBlockWidth);
      sums[1] = {};
      LOADSTONE_UNROLL
      for (Index byte = 0; byte < 8; ++byte) {
        LOADSTONE_UNROLL
        for (Index half = 0; half < 2; ++half) {
          BlockRow<Lanes> entry;
          entry.read(tables + (2 * byte + half) * kTable + ((starts[half] >> (8 * byte)) & 0xFFU));
          sums[half].add(entry, 1.0);
        }
      }
      sums[0].add(sums[1], 1.0);
      sums[0].write(out + i * kBlockWidth);
    }
  }
};

template <Index Lanes>
struct WordsOf;
template <>
struct WordsOf<2> {
  using Type = std::uint64_t __attribute__((vector_size(16), may_alias));
};
template <>
struct WordsOf<4> {
  using Type = std::uint64_t __attribute__((vector_size(32), may_alias));
};
template <>
struct WordsOf<8> {
  using Type = std::uint64_t __attribute__((vector_size(64), may_alias));
};

// The same word of 32 groups is a square of calls. This transposes each such square, by swapping
// ever smaller blocks across the diagonal.
template <Index Lanes>
struct TransposeCalls {
  static LOADSTONE_INLINE void run(CallGroup* groups) {
    using Words = typename WordsOf<Lanes>::Type;
    std::uint64_t mask = 0xFFFFFFFFU;
    LOADSTONE_UNROLL
    for (Index side = kWordCalls / 2; side > 0; mask ^= mask << side, side /= 2) {
      for (Index pair = 0; pair < kWordCalls / 2; ++pair) {
        const Index i = pair / side * 2 * side + pair % side;
        LOADSTONE_UNROLL
        for (Index word = 0; word < kGroupWords; word += Lanes) {
          Words& upper = *reinterpret_cast<Words*>(groups[i].words + word);
          Words& lower = *reinterpret_cast<Words*>(groups[i + side].words + word);
          const Words change = ((upper >> (2 * side)) ^ lower) & mask;
          lower ^= change;
          upper ^= change << (2 * side);
        }
      }
    }
  }
};

// out += factor in[i, ] for each marked call i of a run that has the code. It is for rare codes:
// the words that have one are listed first, without a branch.
template <Index Lanes>
struct AddMatches {
  static LOADSTONE_INLINE void run(const CallRun* calls, unsigned code, double factor,
                                   const double* in, double* out) {
    const std::uint64_t complement = ~(std::uint64_t{0x5555555555555555} * code);
    std::uint64_t matches[kRunGroups * kGroupWords];
    Index places[kRunGroups * kGroupWords];
    Index count = 0;
    for (Index g = 0; g < calls->size; ++g) {
      const CallGroup& group = calls->groups[g * calls->stride];
      LOADSTONE_UNROLL
      for (Index word = 0; word < kGroupWords; ++word) {
        const std::uint64_t same = group.words[word] ^ complement;
        const std::uint64_t found = same & (same >> 1U) & calls->marks[g].words[word];
        matches[count] = found;
        places[count] = g * kGroupWords + word;
        count += found != 0 ? 1 : 0;
      }
    }
    if (count == 0) return;
    BlockRow<Lanes> sum{};
    BlockRow<Lanes> row;
    for (Index i = 0; i < count; ++i) {
      std::uint64_t left = matches[i];
      do {
        const auto call = static_cast<Index>(__builtin_ctzll(left)) / 2;
        row.read(in + (places[i] * kWordCalls + call) * kBlockWidth);
        sum.add(row, 1.0);
        left &= left - 1;
      } while (left != 0);
    }
    row.read(out);
    row.add(sum, factor);
    row.write(out);
  }
};

}  // namespace loadstone::simd
