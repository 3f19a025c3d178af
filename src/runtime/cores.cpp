#include "runtime/cores.h"

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif
#include <unistd.h>

namespace loadstone {
namespace {

const auto kLoadingProcess = getpid();

Index permitted_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) == 0) {
    return static_cast<Index>(CPU_COUNT(&cores));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

// A container's share of the processor, in cores.
Index quota_cores() {
  double quota = 0.0;
  double period = 0.0;
  const bool limited =
      static_cast<bool>(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period);
  return limited ? static_cast<Index>(std::ceil(quota / period))
                 : std::numeric_limits<Index>::max();
}

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

Index default_threads() {
  if (getpid() != kLoadingProcess) return 1;
  static const Index quota = quota_cores();
  Index threads = std::min(permitted_cores(), quota);
  const long limit = std::strtol(environment("OMP_THREAD_LIMIT").c_str(), nullptr, 10);
  if (limit > 0) threads = std::min(threads, static_cast<Index>(limit));
  const std::string check_limit = environment("_R_CHECK_LIMIT_CORES_");
  const bool checking = !environment("_R_CHECK_PACKAGE_NAME_").empty() ||
                        (!check_limit.empty() && check_limit != "false" && check_limit != "FALSE");
  return checking ? std::min<Index>(threads, 2) : threads;
}

}  // namespace loadstone
