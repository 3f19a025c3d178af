#pragma once

#include <memory>
#include <vector>

#include "runtime/index.h"

namespace loadstone {

class Data;
class Table;
struct ColumnMoments;
struct Scaling;

// What one pass finds of a variable, with d = (x - shift) * factor.
struct Scan {
  double shift = 0.0;
  double factor = 1.0;
  double linear = 0.0;      // sum w d, over the values that are there
  double square = 0.0;      // sum w d^2
  double gap_weight = 0.0;  // sum w, over those that are missing
  Index gaps = 0;
};

// The caller's raw numbers, as lines: the columns of the matrix as it is stored.
// A storage need only read them. It overrides the rest where it knows a faster
// way, and must then honour all that the table says: its orientation, its choice
// of lines and of positions in them, its weights and its fill.
class Storage {
 public:
  virtual ~Storage() = default;
  virtual Index lines() const = 0;
  virtual Index line_length() const = 0;

  // Part of a line as doubles: in place if it is stored so, else in `scratch`.
  virtual const double* read(Index line, Range positions, double* scratch) const = 0;
  virtual void gather(Index line, const Index* positions, Index count, double* out) const;

  // Fills in the sums of each variable. In a first pass, the shifts are the
  // storage's to choose; one near the mean saves a second pass.
  virtual void scan(const Table& table, bool first, std::vector<Scan>& scans) const;

  // By default, from scan().
  virtual ColumnMoments moments(const Table& table) const;

  // For each of the table's lines, the positions of its missing values.
  virtual std::vector<std::vector<Index>> gaps(const Table& table) const;

  // The table as the solvers see it.
  virtual std::unique_ptr<Data> data(const Table& table, Scaling scaling) const;
};

// A matrix or a data frame, of doubles and integers in any mixture.
class DenseStorage final : public Storage {
 public:
  // One of the two is set. The least integer is a missing value.
  struct Line {
    const double* reals;
    const int* integers;
  };

  DenseStorage(Index length, std::vector<Line> lines) : length_(length), lines_(std::move(lines)) {}

  Index lines() const override { return lines_.size(); }
  Index line_length() const override { return length_; }
  const double* read(Index line, Range positions, double* scratch) const override;
  void gather(Index line, const Index* positions, Index count, double* out) const override;

 private:
  Index length_;
  std::vector<Line> lines_;
};

}  // namespace loadstone
