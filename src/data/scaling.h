#pragma once

#include <vector>

#include "data/moments.h"
#include "runtime/failure.h"

namespace loadstone {

enum class Scale { kNone, kStandard, kBinomial };

// What becomes of a constant column under scaling. In a fold it is bad luck, not
// bad input: there it keeps its place and counts as zero.
enum class Constant { kFail, kDrop, kZero };

// What the user asked for. Given values take precedence over the rest.
struct ScalingRequest {
  bool center = true;
  Scale scale = Scale::kNone;
  Constant constant = Constant::kFail;
  double clip = HUGE_VAL;
  std::vector<double> given_center = {};
  std::vector<double> given_scale = {};
  // Nonzero for a column that marks one level of a factor. It is scaled by the root of its share,
  // which makes distances between rows chi-squared ones.
  std::vector<double> is_indicator = {};

  ScalingRequest select(const std::vector<Index>& columns) const;
};

// The solvers see (x - center) / scale, capped at `clip`, over `unit`. The unit is
// a power of two that brings the longest column to order one, so no square overflows.
struct Scaling {
  std::vector<Extended> center;
  std::vector<double> scale;
  std::vector<double> factor;  // 1 / (scale * unit), or 0 for a column that counts as zero
  std::vector<double> norms;   // of the columns as the solvers see them; empty if unknown
  double unit = 1.0;
  double clip = HUGE_VAL;
  double divisor = 1.0;  // turns sums of squares into variances
  bool removes_means = false;

  bool clips() const { return clip < HUGE_VAL; }
  double sum_of_squares() const;
  double sdev(double singular_value) const;
  Scaling select(const std::vector<Index>& columns) const;
};

// A fault of several columns at once.
struct ColumnsFailure : Failure {
  ColumnsFailure(const std::string& name, std::vector<Index> all)
      : Failure(name, all.front()), columns(std::move(all)) {}
  std::vector<Index> columns;
};

// Whether a column varies by no more than the rounding of its values.
bool is_constant(const ColumnMoments& moments, Index column);

// The norms are those before clipping, which make_data() corrects.
Scaling plan_scaling(const ColumnMoments& moments, const ScalingRequest& request, double divisor);

// With the divisor of the sample.
Scaling plan_scaling(const ColumnMoments& moments, const ScalingRequest& request);

// Centres the columns and brings them to one length, so that all keep their digits.
Scaling unit_length_scaling(const ColumnMoments& moments);

// The scaling of an earlier fit, for scores in the original unit.
Scaling fixed_scaling(std::vector<Extended> center, std::vector<double> scale);

Scaling identity_scaling(Index cols);

}  // namespace loadstone
