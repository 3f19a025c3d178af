#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "runtime/index.h"

namespace loadstone {

// A fault that the user can act on. The core knows positions but no names, so
// R words the message from `kind` (see R/errors.R).
struct Failure : std::runtime_error {
  explicit Failure(std::string kind_, Index column_ = 0, Index row_ = 0)
      : std::runtime_error(kind_), kind(std::move(kind_)), column(column_), row(row_) {}

  std::string kind;
  Index column;
  Index row;
};

}  // namespace loadstone
