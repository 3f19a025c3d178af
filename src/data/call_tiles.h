#pragma once

#include <array>
#include <functional>

#include "data/table.h"
#include "linalg/block_product.h"

namespace loadstone {

// Something for each of the four codes of a call.
using ByCode = std::array<double, 4>;
constexpr unsigned kMissingCode = 1;

// Which codes the digits 0, 1 and 2 stand for.
enum class Digits : std::uint64_t {
  kPlain = 0,                     // 0 or 1, then 2, then 3
  kComplement = ~std::uint64_t{}  // 3 or 2, then 1, then 0
};

// The values of the plain digits, alike for each vector of a block.
DigitFactors plain_factors(const ByCode& values);

// The body of a PLINK .bed: a line of bytes for each variant, with four people to a byte.
struct Calls {
  const std::uint8_t* bytes;
  Index people;
  Index variants;
  std::vector<bool> swapped;  // whether a variant counts its second allele

  Index line_bytes() const { return ceil_div(people, 4); }
  const std::uint8_t* line(Index variant) const { return bytes + variant * line_bytes(); }
  ByCode counts(Index variant) const {
    const double gap = std::numeric_limits<double>::quiet_NaN();
    return swapped[variant] ? ByCode{0.0, gap, 1.0, 2.0} : ByCode{2.0, gap, 1.0, 0.0};
  }
};

// A table of calls with the people as rows, read a tile at a time. People are taken in whole groups
// as they are stored, and groups in which the table has nobody are skipped. A person's place among
// those that are taken is a slot. Results have a row of kBlockWidth sums, as in a Block.
class CallTiles {
 public:
  // Sees a strip of calls as they are stored, and the slot of its first person.
  using Inspect = std::function<void(const CallStrip& strip, Index slot)>;
  // For some variants, writes the value of each code and the row that it multiplies.
  using Terms = std::function<void(Range variants, ByCode* values, double* rows)>;

  CallTiles(const Calls& calls, const Table& table);

  Index slots() const { return groups_.size() * kGroupCalls; }
  Index slot(Index row) const { return slots_[row]; }

  // Adds, for each of at most kTileVariants variants, each slot's row times the factors of its
  // call.
  void sum_over_people(Range variants, Digits digits, const DigitFactors& factors,
                       const Block& by_slot, const Inspect& inspect, double* out) const;

  // Adds, for each slot, the terms that its calls choose.
  void sum_over_variants(Range variants, const Terms& terms, const View& out) const;

 private:
  static constexpr Index kRunGroups = 8;
  struct Tile;
  void load(Range variants, Range groups, Tile& tile) const;
  void add_variants(Range variants, Range groups, const Terms& terms, const View& out) const;

  const Calls& calls_;
  Choice variants_;
  std::vector<Index> groups_;
  std::vector<CallGroup> marks_;  // the low bit of each call that is in the table
  std::vector<Index> slots_;
};

}  // namespace loadstone
