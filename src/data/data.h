#pragma once

#include <functional>
#include <memory>

#include "data/scaling.h"
#include "data/table.h"
#include "linalg/block_product.h"

namespace loadstone {

// The solvers work on A = X if the data are tall and on A = X' if they are
// wide, so that A'A has the order of the short side.
enum class Side { kTall, kWide };

inline Side other(Side side) { return side == Side::kTall ? Side::kWide : Side::kTall; }

// out = A'A in. It owns whatever makes repeated products fast.
using NormalProduct = std::function<void(const View& in, const View& out)>;

// The same product, from one that works on blocks.
NormalProduct through_blocks(Index order,
                             std::function<void(const Block& in, const Block& out)> multiply);

// Rough times, in nanoseconds on two AVX2 cores. Only their ratios choose a route.
struct Costs {
  double entries;        // that take up memory
  double block_product;  // A'A times kBlockWidth vectors
  double pair_product;   // and times kPairWidth
  double gram;
};

// The matrix X that is decomposed: a table, centred, scaled and weighted as it is read.
class Data : public ColumnSource {
 public:
  // The table and the scaling must outlive the view. Empty weights are ones.
  Data(const Table& table, const Scaling& scaling, const std::vector<double>& weights = {});

  Index rows() const final { return table_.rows(); }
  Index cols() const final { return table_.cols(); }
  Segment segment(Index column, Range rows, double* scratch) const final;

  const Scaling& scaling() const { return scaling_; }
  bool is_weighted() const { return !root_weights_.empty(); }
  Side short_side() const { return cols() <= rows() ? Side::kTall : Side::kWide; }
  Operand oriented(Side side) const {
    return side == Side::kTall ? Operand(*this) : Operand(*this).t();
  }

  // out = A W
  virtual void multiply(Side side, const Operand& w, const View& out) const;

  // For at most `width` vectors at a time.
  virtual NormalProduct normal_product(Side side, Index width) const;

  // out = A'A. Returns a bound on the rounding error of an entry.
  virtual double gram(Side side, const View& out) const;

  // The squared length of each row.
  virtual std::vector<double> row_squares() const;

  virtual Costs costs(Side side) const;

 private:
  const Table& table_;
  const Scaling& scaling_;
  std::vector<double> root_weights_;
};

// A bound on the rounding error of an entry of a Gram matrix.
double gram_error(const View& gram);

// The view with the fastest products for the table's storage.
std::unique_ptr<const Data> make_data(const Table& table, const Scaling& scaling,
                                      const std::vector<double>& weights = {});

}  // namespace loadstone
