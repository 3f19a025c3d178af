#pragma once

#include <string>
#include <vector>

#include "data/data.h"

namespace loadstone {

enum class LeadingRoute {
  kFull,        // the whole eigendecomposition of A'A
  kGramKrylov,  // Lanczos on a formed A'A
  kKrylov,      // Lanczos on products with A
};

struct Attempt {
  LeadingRoute route;
  Index width;
  Index max_steps;
  double cost;
};

// The routes to the leading k components, in the order in which to try them. It
// depends only on the shape and the number of entries, never on a clock.
std::vector<Attempt> plan_leading(const Data& data, Index k, const std::string& method);

double full_cost(const Data& data);

}  // namespace loadstone
