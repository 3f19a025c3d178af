#pragma once

#include <string>

#include "runtime/index.h"

namespace loadstone {

// The cores that Linux's control groups allow this process, by the files under `root`.
Index quota_cores(const std::string& root);

// The cores that this process may use, within the limits set by
// OMP_THREAD_LIMIT and R CMD check; 1 in a forked child.
Index default_threads();

}  // namespace loadstone
