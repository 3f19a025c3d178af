#pragma once

#include "estimate/estimate.h"

namespace loadstone {

// Which of a sample's leading components it cannot tell from others, and what that leaves open.
class Ties {
 public:
  // For the first spec.keep.most components of the table.
  Ties(const Table& table, Spec spec);

  // The components that one may be mixed with, itself included.
  Range run(Index component) const { return runs_[component]; }

  // The mean eigenvalue of some components, as a multiple of that of one.
  double relative_mean(Range components, Index component) const;

  // For each variable, about the most that any mixture of the components can load on it, given a
  // margin in standard errors.
  arma::vec reach(Range components, double margin) const;

  // How far the tails of a component's scores are from normal: 0 if they are no heavier, and at
  // most 1.
  double tail_excess(Index component) const { return tail_excess_[component]; }

  // Kish's number of rows, less what the gaps cost.
  double effective_size() const { return size_; }

 private:
  Range find_run(Index component, double size) const;

  arma::vec values_;  // every eigenvalue, in the operator's unit; unknown ones are at their mean
  Index known_;       // of the values
  Index rank_;        // that the sample's size allows
  arma::mat squared_loadings_;
  arma::vec variances_;
  double sd_unit_;
  double size_;
  std::vector<Range> runs_;
  std::vector<double> tail_excess_;
};

}  // namespace loadstone
