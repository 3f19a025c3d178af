#pragma once

#include "kernel/block.h"

// Products of a block with calls of two bits, 32 to a word. A word takes eight loads and additions
// from tables that hold the sums for four calls. Three digits keep those tables in the first cache,
// so the missing code shares the digit of another, and its calls are corrected one by one.
namespace loadstone::simd {

constexpr std::uint64_t kLowBits = 0x5555555555555555U;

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

// Flips some bits of each word. The codes 0 to 3 then become the digits 0, 0, 1 and 2, and each
// byte the number that its four digits spell, lowest first.
template <Index Lanes>
struct EncodeCalls {
  static LOADSTONE_INLINE void run(CallGroup* groups, Index count, std::uint64_t flipped) {
    using Words = typename WordsOf<Lanes>::Type;
    for (Index i = 0; i < count; ++i) {
      LOADSTONE_UNROLL
      for (Index word = 0; word < kGroupWords; word += Lanes) {
        Words& place = *reinterpret_cast<Words*>(groups[i].words + word);
        const Words codes = place ^ flipped;
        const Words high = (codes >> 1U) & kLowBits;
        const Words digits = high + (high & codes);
        // a + 4 b becomes a + 3 b, and then a + 16 b becomes a + 9 b.
        const Words pairs = digits - ((digits >> 2U) & 0x3333333333333333U);
        const Words upper = (pairs >> 4U) & 0x0F0F0F0F0F0F0F0FU;
        place = pairs + upper - (upper << 3U);
      }
    }
  }
};

// The tables for the 32 rows of `in`. The factors of one row lie `step` after those of the last.
template <Index Lanes>
struct TabulateCalls {
  // sums[a + 3 b] is what two calls with the digits a and b add.
  static LOADSTONE_INLINE void pair_sums(const DigitFactors* factors, Index step, const double* in,
                                         BlockRow<Lanes>* sums) {
    BlockRow<Lanes> terms[2][3];
    LOADSTONE_UNROLL
    for (Index i = 0; i < 6; ++i) {
      BlockRow<Lanes> row;
      row.read(in + i / 3 * kBlockWidth);
      terms[i / 3][i % 3].read(factors[i / 3 * step].of[i % 3]);
      terms[i / 3][i % 3].multiply(row);
    }
    LOADSTONE_UNROLL
    for (Index b = 0; b < 3; ++b) {
      LOADSTONE_UNROLL
      for (Index a = 0; a < 3; ++a) sums[a + 3 * b].set_sum(terms[0][a], terms[1][b]);
    }
  }

  static LOADSTONE_INLINE void run(const DigitFactors* factors, Index step, const double* in,
                                   double* tables) {
    for (Index i = 0; i < kWordCalls; i += 4) {
      BlockRow<Lanes> lower[9];
      BlockRow<Lanes> upper[9];
      pair_sums(factors + i * step, step, in + i * kBlockWidth, lower);
      pair_sums(factors + (i + 2) * step, step, in + (i + 2) * kBlockWidth, upper);
      for (Index b = 0; b < 9; ++b) {
        _Pragma("GCC unroll 9") for (Index a = 0; a < 9; ++a) {
          BlockRow<Lanes> sum;
          sum.set_sum(lower[a], upper[b]);
          sum.write(tables + i / 4 * kCallTableSize + (a + 9 * b) * kBlockWidth);
        }
      }
    }
  }
};

// out[i, ] += the sum over m of tables[m][the m-th byte of one word of groups[i]].
template <Index Lanes>
struct LookUpCalls {
  static LOADSTONE_INLINE void run(const CallGroup* groups, Index word, Index count,
                                   const double* tables, double* out) {
    for (Index i = 0; i < count; ++i) {
      const std::uint64_t numbers = groups[i].words[word];
      BlockRow<Lanes> sums[2];
      sums[0].read(out + i * kBlockWidth);
      LOADSTONE_UNROLL
      for (Index byte = 0; byte < 8; ++byte) {
        BlockRow<Lanes> entry;
        entry.read(tables + byte * kCallTableSize +
                   ((numbers >> (8 * byte)) & 0xFFU) * kBlockWidth);
        if (byte == 1) {
          sums[1] = entry;
        } else {
          sums[byte % 2].add(entry, 1.0);
        }
      }
      sums[0].add(sums[1], 1.0);
      sums[0].write(out + i * kBlockWidth);
    }
  }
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

// For each marked call that has a rare code, at a variant j whose factor is not 0 and a person i:
// out[j, ] += factors[j] in[i, ] if `Gathers`, and else out[i, ] += factors[j] in[j, ].
// No branch depends on a call: the words with a match are listed, and each round takes one match
// from each of them. The two halves of a group share their words, in the even and the odd bits.
template <Index Lanes, bool Gathers>
struct AddMatches {
  static constexpr Index kHalf = kGroupWords / 2;
  using Words = WordsOf<kHalf>::Type;

  static LOADSTONE_INLINE void run(const CallStrip* calls, unsigned code, const double* factors,
                                   const double* in, double* out) {
    const std::uint64_t complement = ~(kLowBits * code);
    const auto* const marks = reinterpret_cast<const Words*>(calls->marks);
    alignas(CallGroup) std::uint64_t found[kTileVariants * kHalf];
    std::uint16_t listed[kTileVariants * kHalf];
    Index count = 0;
    for (Index j = 0; j < calls->variants; ++j) {
      if (factors[j] == 0.0) continue;
      const auto* const words = reinterpret_cast<const Words*>(calls->groups + j);
      const Words same[2] = {words[0] ^ complement, words[1] ^ complement};
      reinterpret_cast<Words*>(found)[j] =
          (same[0] & (same[0] >> 1U) & marks[0]) | ((same[1] & (same[1] >> 1U) & marks[1]) << 1U);
      LOADSTONE_UNROLL
      for (Index word = 0; word < kHalf; ++word) {
        listed[count] = static_cast<std::uint16_t>(j * kHalf + word);
        count += found[j * kHalf + word] != 0 ? 1 : 0;
      }
    }
    while (count > 0) {
      Index left = 0;
      for (Index m = 0; m < count; ++m) {
        const std::uint16_t place = listed[m];
        const std::uint64_t bits = found[place];
        const auto bit = static_cast<Index>(__builtin_ctzll(bits));
        const Index j = place / kHalf;
        const Index i = (place % kHalf + bit % 2 * kHalf) * kWordCalls + bit / 2;
        BlockRow<Lanes> row;
        BlockRow<Lanes> sum;
        row.read(in + (Gathers ? i : j) * kBlockWidth);
        sum.read(out + (Gathers ? j : i) * kBlockWidth);
        sum.add(row, factors[j]);
        sum.write(out + (Gathers ? j : i) * kBlockWidth);
        found[place] = bits & (bits - 1);
        listed[left] = place;
        left += (bits & (bits - 1)) != 0 ? 1 : 0;
      }
      count = left;
    }
  }
};

}  // namespace loadstone::simd
