#pragma once

#include "data/block_storage.h"
#include "data/data.h"

namespace loadstone {

// Each product is a pass, which costs more than its arithmetic. So a pass also computes what a fit
// will ask for next.
class BlockData final : public Data {
 public:
  BlockData(const Table& table, Scaling scaling, const BlockStorage& storage)
      : Data(table, std::move(scaling)), storage_(storage) {}

  void multiply(Side side, const Operand& w, const View& out) const override;
  NormalProduct normal_product(Side side, Index width) const override;
  double gram(Side side, const View& out) const override;
  std::vector<double> row_squares(Side side) const override;
  Costs costs(Side side) const override;

 private:
  using Visit = std::function<void(const Data& part, const std::vector<Index>& members)>;

  // What earlier passes found.
  struct Known {
    std::vector<double> row_squares;  // of X
    std::uint64_t scores = 0;         // a digest of the last X W
    arma::mat images;                 // X' times that
    arma::mat gram;                   // on the short side, until it is asked for
    double gram_error = 0.0;
  };

  // Whether a block is some of the rows of A, or else some of its columns.
  bool cuts_rows(Side side) const { return storage_.cuts_rows(table()) == (side == Side::kTall); }
  void pass(const Visit& visit) const;
  void multiply_in_parts(Side side, const Operand& w, const View& out, const Visit& also) const;
  void find_scores(const Operand& w, const View& out) const;
  std::optional<double> recall_gram(const View& out) const;

  const BlockStorage& storage_;
  mutable Known known_;
  mutable std::mutex mutex_;
};

}  // namespace loadstone
