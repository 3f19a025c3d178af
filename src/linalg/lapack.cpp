#include "linalg/lapack.h"

namespace loadstone {

std::unique_lock<std::mutex> lock_lapack() {
  static std::mutex mutex;
  return std::unique_lock<std::mutex>(mutex);
}

}  // namespace loadstone
