#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "data/data.h"
#include "estimate/recoding.h"
#include "estimate/row_model.h"

// The first half of an estimate: from a table, which may have gaps, to the
// operator whose components are wanted.
namespace loadstone {

// How a fit fills the gaps of a row, new or not. With neither, they stay.
struct Completion {
  std::vector<double> fill;  // a value for each variable
  std::optional<RowModel> model;
  std::vector<Recoding> recodings = {};  // of each variable before that, if any

  Table complete(const Table& rows, const Scaling& scaling) const;
};

// Numbers that a strategy has to report, by name. They reach R as they are.
using Notes = std::map<std::string, std::vector<double>>;

struct Prepared {
  // The rows themselves, or a few others that stand for their covariance.
  std::shared_ptr<const Data> data;
  SampleSize size;
  std::vector<double> means;
  // A function, because a replicate never needs what may be costly.
  std::function<Completion()> completion = [] { return Completion{}; };
  Notes notes = {};
  // Whether the operator has the table's rows, but not as they are to be scored.
  bool alters_rows = false;
};

class Preparation {
 public:
  virtual ~Preparation() = default;
  // No row of the table has weight zero.
  virtual Prepared prepare(const Table& table, const ScalingRequest& request) const = 0;
};

// The rows as they are. A gap is a failure.
class AsGiven final : public Preparation {
 public:
  Prepared prepare(const Table& table, const ScalingRequest& request) const override;
};

// Each gap is read as the mean of its variable.
class MeanFilling final : public Preparation {
 public:
  Prepared prepare(const Table& table, const ScalingRequest& request) const override;
};

// For a complete table whose moments are known.
Prepared prepare_moments(const Table& table, const ColumnMoments& moments,
                         const ScalingRequest& request);

// Any rows, without their weights, under the scaling that was found for others.
std::unique_ptr<const Data> data_like(const Table& rows, Scaling scaling);

}  // namespace loadstone
