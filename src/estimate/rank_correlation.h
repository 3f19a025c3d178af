#pragma once

#include "estimate/preparation.h"

namespace loadstone {

// Another preparation, of the table with each value replaced by a score of its rank. New rows are
// recoded in the same way.
class ByRank final : public Preparation {
 public:
  // From the weights of a variable's distinct values, in order.
  using Scores = arma::vec (*)(const arma::vec& sizes);

  ByRank(Scores scores, std::shared_ptr<const Preparation> inner)
      : scores_(scores), inner_(std::move(inner)) {}
  Prepared prepare(const Table& table, const ScalingRequest& request) const override;

 private:
  Scores scores_;
  std::shared_ptr<const Preparation> inner_;
};

// The polychoric correlations, each from the rows that have both values if gaps are allowed.
class Polychoric final : public Preparation {
 public:
  static constexpr Index kMaxCategories = 21;

  explicit Polychoric(bool allows_gaps) : allows_gaps_(allows_gaps) {}
  Prepared prepare(const Table& table, const ScalingRequest& request) const override;

 private:
  bool allows_gaps_;
};

// For a table of ranks with gaps: each pair of variables is ranked anew in the rows that have both.
class PairwiseSpearman final : public Preparation {
 public:
  Prepared prepare(const Table& table, const ScalingRequest& request) const override;
};

}  // namespace loadstone
