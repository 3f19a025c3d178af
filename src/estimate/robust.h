#pragma once

#include "estimate/preparation.h"

namespace loadstone {

struct RobustOptions {
  Index count;   // of components
  double alpha;  // the share of the weight that is assumed clean
};

// Another preparation, of the rows that are not outliers. Notes for each row whether it is `kept`.
class Robust final : public Preparation {
 public:
  Robust(std::shared_ptr<const Preparation> inner, const RobustOptions& options)
      : inner_(std::move(inner)), options_(options) {}
  Prepared prepare(const Table& table, const ScalingRequest& request) const override;

 private:
  std::shared_ptr<const Preparation> inner_;
  RobustOptions options_;
};

}  // namespace loadstone
