#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "runtime/index.h"

namespace loadstone {

// A fault that the user can act on. The core knows positions but no names, so
// R words the message from `kind` (see R/util-errors.R).
struct Failure : std::runtime_error {
  explicit Failure(const std::string& name, Index at_column = 0, Index at_row = 0)
      : std::runtime_error(name), kind(name), column(at_column), row(at_row) {}

  std::string kind;
  Index column;
  Index row;
};

}  // namespace loadstone
