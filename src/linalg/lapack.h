#pragma once

#include <mutex>

#include "runtime/index.h"

namespace loadstone {

// dgesdd needs 4 n^2 + 7 n doubles of workspace, counted in a 32-bit integer.
constexpr Index kMaxLapackOrder = 23169;

// Held around every LAPACK call that may reach the BLAS, since not every BLAS is thread-safe.
std::unique_lock<std::mutex> lock_lapack();

}  // namespace loadstone
