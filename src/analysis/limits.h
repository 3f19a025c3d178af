#pragma once

#include "analysis/reference_rows.h"

namespace loadstone {

// A row with gaps shows only a part of a distance: (1 - its share of gaps)^exponent of the mean.
// What is left varies more, as a chi-square on that part of the degrees of freedom does.
struct GapEffect {
  double exponent;
  double mean = 1.0;
  double degrees = HUGE_VAL;

  // From the distance of such a row to that of a complete one that is as unusual, and back.
  double to_complete(double distance, double gap_share) const;
  double from_complete(double distance, double gap_share) const;

 private:
  double convert(double distance, double part_before, double part_after) const;
  double part(double gap_share) const;
};

struct Limit {
  double complete;  // for a row with no gaps
  GapEffect gaps;
};

// That of Q is in units of the first component's variance.
struct Limits {
  Limit t2;
  Limit q;
};

struct LimitOptions {
  Index count;  // of components
  double level;
  bool for_new_rows;
  bool assumes_normal;  // or else the fitted rows are the reference
};

Limits outlier_limits(const FittedSample& sample, const LimitOptions& options);

}  // namespace loadstone
