#pragma once

#include "data/call_tiles.h"
#include "data/data.h"

namespace loadstone {

// Products on the calls themselves. A variant has one value for each code, into which its
// centring, scaling, clipping and filling all fold.
class GenotypeData final : public Data {
 public:
  // The people must be the rows, and the gaps of a variant all alike.
  GenotypeData(const Table& table, Scaling scaling, const Calls& calls);

  void multiply(Side side, const Operand& w, const View& out) const override;
  void visit_wide_product(const Operand& w, const VisitPiece& visit) const override;
  NormalProduct normal_product(Side side, Index width) const override;
  std::vector<double> row_squares(Side side) const override;
  Costs costs(Side side) const override;

 private:
  // The value of a code is base + slope * (its count of the first allele) + extra.
  struct Coding {
    ByCode values;
    double base;
    double slope;
    ByCode extra;
  };

  Coding coding(Index variant) const;
  double root_weight(Index row) const { return root_weights().empty() ? 1.0 : root_weights()[row]; }
  // From the rows of the table to the slots, and back, with the weights.
  void to_slots(const Operand& by_row, const Block& by_slot) const;
  void from_slots(const Block& by_slot, const View& by_row) const;
  // The variants that are worked on at a time, whose calls stay in memory meanwhile.
  Index stretch() const;
  // out = X'U, and out += X W, for the columns of X that are `variants`.
  void gather_columns(Range variants, const Operand& u, const View& out) const;
  void gather(Range variants, const Block& u, const View& out) const;
  void scatter(Range variants, const Operand& w, const Block& out) const;

  const Calls& calls_;
  CallTiles tiles_;
};

// The counts of a variant of the table, with its fill for the missing code.
ByCode filled_counts(const Calls& calls, const Table& table, Index variant);

// Visits each variant with the weight of its calls of each code, and its number of missing ones.
void tally_codes(const Calls& calls, const Table& table,
                 const std::function<void(Index, const ByCode&, Index)>& visit);

}  // namespace loadstone
