#pragma once

#include "estimate/solvers.h"

// The one estimator. A fit, a fold, a replicate, a permutation and a null draw
// all come from here, so a statistic is always computed as what it is compared with.
namespace loadstone {

struct Spec {
  ScalingRequest scaling;
  std::shared_ptr<const Preparation> preparation = std::make_shared<const AsGiven>();
  std::shared_ptr<const Solver> solver = std::make_shared<const FullSolver>();
  Keep keep = {};
};

struct Estimate {
  Prepared prepared;
  // Its scores, if any, are those of every row of the table, without the weights.
  Components components;
  // The columns of the table that were kept; empty if all were.
  std::vector<Index> variables = {};
  // The rows that those scores belong to, as the loadings meet them.
  std::shared_ptr<const Data> scored = nullptr;

  const Scaling& scaling() const { return prepared.data->scaling(); }
  double variance(Index component) const;
  double total_variance() const;
  // How many of the kept components stand above rounding.
  Index rank() const;
  // Other rows with the table's columns: completed, centred and scaled.
  std::unique_ptr<const Data> data_of(const Table& rows) const;
};

Estimate estimate(const Table& table, const Spec& spec, const Destination& to = {});

// out = X W, in the data's own unit.
void project(const Data& data, const Operand& weights, const View& out);

}  // namespace loadstone
