#pragma once

#include <array>
#include <functional>

#include "data/table.h"
#include "linalg/block_product.h"

namespace loadstone {

// Something for each of the four codes of a call.
using ByCode = std::array<double, 4>;
constexpr unsigned kMissingCode = 1;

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
  static constexpr Index kVariants = 512;

  // Writes the tables for the 32 slots from the given one on.
  using Tabulate = std::function<void(Index slot, double* tables)>;
  // Sees the calls of a variant, counted from the first that was asked for, from a slot on.
  using Inspect = std::function<void(Index variant, const CallRun& run, Index slot)>;
  // For some variants, writes the value of each code and the row that it multiplies.
  using Terms = std::function<void(Range variants, ByCode* values, double* rows)>;

  CallTiles(const Calls& calls, const Table& table);

  Index slots() const { return groups_.size() * kGroupCalls; }
  Index slot(Index row) const { return slots_[row]; }

  // Adds, for each of at most kVariants variants, the entries that its calls choose.
  void sum_over_people(Range variants, const Tabulate& tabulate, const Inspect& inspect,
                       double* out) const;

  // Adds, for each slot, the terms that its calls choose.
  void sum_over_variants(Range variants, const Terms& terms, const View& out) const;

 private:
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
