#include "data/reordered.h"

#include "linalg/matrix.h"

namespace loadstone {
namespace {

// Position i of the sorted table is position order[i] of this one.
class ReorderedData final : public Data {
 public:
  ReorderedData(const Table& table, Scaling scaling, const Table& sorted, std::vector<Index> order)
      : Data(table, std::move(scaling)),
        order_(std::move(order)),
        sorted_(sorted.storage().data(
            sorted, is_transposed() ? this->scaling().select(order_) : this->scaling())) {}

  void multiply(Side side, const Operand& w, const View& out) const override {
    if (has_moved_rows(side)) {
      sorted_->multiply(side, w, out);
      unsort_rows(out);
    } else {
      sorted_->multiply(side, sort_rows(w), out);
    }
  }

  NormalProduct normal_product(Side side, Index width) const override {
    NormalProduct inner = sorted_->normal_product(side, width);
    if (has_moved_rows(side)) return inner;
    return [this, inner = std::move(inner)](const View& in, const View& out) {
      arma::mat vectors = sort_rows(in);
      inner(vectors, out);
      unsort_rows(out);
    };
  }

  double gram(Side side, const View& out) const override {
    const double error = sorted_->gram(side, out);
    if (has_moved_rows(side)) return error;
    // P G P' = P (P G)', as G is symmetric.
    unsort_rows(out);
    for (Index j = 0; j < out.cols; ++j) {
      for (Index i = 0; i < j; ++i) std::swap(out(i, j), out(j, i));
    }
    unsort_rows(out);
    return error;
  }

  std::vector<double> row_squares(Side side) const override {
    std::vector<double> squares = sorted_->row_squares(side);
    if (has_moved_rows(side)) unsort_rows({squares.data(), squares.size(), 1});
    return squares;
  }

  Costs costs(Side side) const override { return sorted_->costs(side); }

 private:
  bool has_moved_rows(Side side) const { return stored(side) == Side::kTall; }

  arma::mat sort_rows(const Operand& a) const {
    arma::mat rows = to_matrix(a);
    for (Index j = 0; j < a.cols(); ++j) {
      const std::vector<double> column(rows.colptr(j), rows.colptr(j) + a.rows());
      for (Index i = 0; i < a.rows(); ++i) rows.at(i, j) = column[order_[i]];
    }
    return rows;
  }

  void unsort_rows(const View& a) const {
    for (Index j = 0; j < a.cols; ++j) {
      const std::vector<double> column(a.column(j), a.column(j) + a.rows);
      for (Index i = 0; i < a.rows; ++i) a(order_[i], j) = column[i];
    }
  }

  std::vector<Index> order_;
  std::unique_ptr<const Data> sorted_;
};

}  // namespace

std::unique_ptr<Data> reordered_data(const Table& table, Scaling scaling) {
  const Choice& chosen = table.stored_positions();
  std::vector<Index> order = indices({0, chosen.size()});
  std::sort(order.begin(), order.end(), [&](Index a, Index b) { return chosen[a] < chosen[b]; });
  const Table sorted = table.select_positions(order);
  if (!sorted.stored_positions().is_increasing())
    return std::make_unique<Data>(table, std::move(scaling));
  return std::make_unique<ReorderedData>(table, std::move(scaling), sorted, std::move(order));
}

}  // namespace loadstone
