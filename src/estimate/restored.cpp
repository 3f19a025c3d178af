#include "estimate/restored.h"

#include "linalg/orthonormalize.h"

namespace loadstone {
namespace {

// X diag(stretch) - left right'
class Restored final : public Data {
 public:
  struct Parts {
    arma::vec stretch;
    arma::mat left;
    arma::mat right;
  };

  Restored(std::shared_ptr<const Data> x, Scaling scaling, Parts parts)
      : Data(x->table(), std::move(scaling)),
        x_(std::move(x)),
        parts_(std::move(parts)),
        by_line_((is_transposed() ? parts_.left : parts_.right).t()) {}

  Segment segment(Index line, Range positions, double* scratch) const override {
    write_segment(x_->segment(line, positions, scratch), positions.size, scratch);
    if (is_transposed()) {
      for (Index i = 0; i < positions.size; ++i) scratch[i] *= parts_.stretch[positions.first + i];
    } else {
      scale_vector(scratch, positions.size, parts_.stretch[line]);
    }
    const arma::mat& along = is_transposed() ? parts_.right : parts_.left;
    kernels().subtract_product(along.memptr() + positions.first, along.n_rows, positions.size,
                               along.n_cols, by_line_.colptr(line), scratch);
    return {scratch};
  }

  void multiply(Side side, const Operand& w, const View& out) const override {
    const bool tall = side == Side::kTall;
    arma::mat in = to_matrix(w);
    const arma::mat small = product(transposed(tall ? parts_.right : parts_.left), in);
    if (tall) in.each_col() %= parts_.stretch;
    x_->multiply(side, in, out);
    for (Index j = 0; j < out.cols && !tall; ++j) {
      for (Index i = 0; i < out.rows; ++i) out(i, j) *= parts_.stretch[i];
    }
    loadstone::multiply(tall ? parts_.left : parts_.right, small, out, Update::kSubtract);
  }

  NormalProduct normal_product(Side side, Index /*width*/) const override {
    return [this, side](const View& in, const View& out) {
      arma::mat middle = uninitialized(oriented(side).rows(), in.cols);
      multiply(side, in, middle);
      multiply(other(side), middle, out);
    };
  }

  Costs costs(Side side) const override {
    const Costs inner = x_->costs(side);
    return {inner.entries, 2.0 * inner.block_product, 2.0 * inner.block_product,
            Data::costs(side).gram};
  }

 private:
  std::shared_ptr<const Data> x_;
  Parts parts_;
  arma::mat by_line_;
};

}  // namespace

// With Z orthonormal and b = Z'x, column x becomes Z b + c (x - Z b).
std::shared_ptr<const Data> restore_noise(std::shared_ptr<const Data> completed,
                                          const arma::mat& scores, const arma::vec& lost) {
  const Data& x = *completed;
  const arma::vec constant =
      x.root_weights().empty() ? arma::vec(arma::ones(x.rows())) : arma::vec(x.root_weights());
  Restored::Parts parts{arma::ones(x.cols()), arma::join_rows(constant, scores),
                        uninitialized(x.cols(), scores.n_cols + 1)};
  orthonormalize(parts.left, 0);
  x.multiply(Side::kWide, parts.left, parts.right);
  const arma::vec explained = arma::sum(arma::square(parts.right), 1);
  Scaling scaling = x.scaling();
  for (Index j = 0; j < x.cols(); ++j) {
    const double whole = scaling.norms[j] * scaling.norms[j];
    const double residual = whole - explained[j];
    if (!(residual > 1e-10 * whole)) continue;
    parts.stretch[j] = std::sqrt(1.0 + lost[j] / residual);
    scaling.norms[j] = std::sqrt(whole + lost[j]);
  }
  parts.right.each_col() %= parts.stretch - 1.0;
  return std::make_shared<const Restored>(std::move(completed), std::move(scaling),
                                          std::move(parts));
}

}  // namespace loadstone
