#pragma once

#include <vector>

#include "data/extended.h"
#include "data/table.h"

namespace loadstone {

// The first two moments of each column by itself. A Summary has the joint ones.
struct ColumnMoments {
  SampleSize size;
  std::vector<Extended> means;
  std::vector<double> norms;        // sqrt(sum w (x - mean)^2)
  std::vector<double> gap_weights;  // of the values left out; empty if there are none

  ColumnMoments select(const std::vector<Index>& columns) const;
  std::vector<double> rounded_means() const;
};

// Fails at the first value that is not finite.
ColumnMoments column_moments(const Table& table);

// Of the values that are there, and so also of the table filled with its means.
// A column with no value has mean 0. Fails at an infinite value.
ColumnMoments observed_moments(const Table& table);

// The same, but fails unless each column has two values.
ColumnMoments checked_observed_moments(const Table& table);

}  // namespace loadstone
