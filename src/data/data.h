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
  double basis_room = HUGE_VAL;  // the entries that an iteration should keep its vectors within
};

// The operator that the solvers work on. It stands for the matrix X that is
// decomposed: a table, centred, scaled, clipped and weighted as it is read. These
// products read every cell; a storage that can do better overrides them.
class Data : public ColumnSource {
 public:
  Data(Table table, Scaling scaling);

  Index rows() const override { return table_.rows(); }
  Index cols() const final { return table_.cols(); }
  bool is_transposed() const final { return table_.is_transposed(); }
  Segment segment(Index line, Range positions, double* scratch) const override;

  const Table& table() const { return table_; }
  const Scaling& scaling() const { return scaling_; }
  // Empty if there are no weights.
  const std::vector<double>& root_weights() const { return root_weights_; }
  Side short_side() const { return cols() <= rows() ? Side::kTall : Side::kWide; }
  Operand oriented(Side side) const {
    return side == Side::kTall ? Operand(*this) : Operand(*this).t();
  }

  // out = A W
  virtual void multiply(Side side, const Operand& w, const View& out) const;

  // Shows X'W in pieces of the variables, which may be written over. By default there is one.
  using VisitPiece = std::function<void(Range variables, const View& piece)>;
  virtual void visit_wide_product(const Operand& w, const VisitPiece& visit) const;

  // For at most `width` vectors at a time.
  virtual NormalProduct normal_product(Side side, Index width) const;

  // out = A'A. Returns a bound on the rounding error of an entry.
  virtual double gram(Side side, const View& out) const;

  // The squared length of each row of A.
  virtual std::vector<double> row_squares(Side side) const;

  virtual Costs costs(Side side) const;

 protected:
  // The side of the matrix as it is stored, whose columns are the lines.
  Side stored(Side side) const { return is_transposed() ? other(side) : side; }

 private:
  friend std::unique_ptr<const Data> make_data(const Table& table, Scaling scaling);

  Table table_;
  Scaling scaling_;
  std::vector<double> root_weights_;
  // The parts of the centres, side by side, if the variables lie along the lines.
  std::vector<double> center_high_;
  std::vector<double> center_low_;
};

// A bound on the rounding error of an entry of a Gram matrix.
double gram_error(const View& gram);

// The operator with the fastest products for the table's storage.
std::unique_ptr<const Data> make_data(const Table& table, Scaling scaling);

}  // namespace loadstone
