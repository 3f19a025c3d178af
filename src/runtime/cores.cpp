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

constexpr Index kUnlimited = std::numeric_limits<Index>::max();

// The share of the processor that one control group allows, in cores. Version 2 keeps the quota
// and the period in one file, and version 1 in two.
Index group_cores(const std::string& group) {
  double quota = 0.0;
  double period = 0.0;
  std::ifstream(group + "/cpu.max") >> quota >> period;
  std::ifstream(group + "/cpu.cfs_quota_us") >> quota;
  std::ifstream(group + "/cpu.cfs_period_us") >> period;
  return quota > 0.0 && period > 0.0 ? static_cast<Index>(std::ceil(quota / period)) : kUnlimited;
}

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

// Each line reads "number:controllers:path", with no controllers in version 2. A group is bound by
// all those above it, and a container may see its own as the root.
Index quota_cores(const std::string& root) {
  Index cores = kUnlimited;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const Index first = line.find(':') + 1;
    const Index last = line.find(':', first);
    if (last == std::string::npos) continue;
    const std::string controllers = line.substr(first, last - first);
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    const std::string mount =
        root + (controllers.empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    const std::string path = line.substr(last + 1) + "/";
    for (Index end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1))
      cores = std::min(cores, group_cores(mount + path.substr(0, end)));
  }
  return cores;
}

Index default_threads() {
  if (getpid() != kLoadingProcess) return 1;
  static const Index quota = quota_cores("");
  Index threads = std::min(permitted_cores(), quota);
  const long limit = std::strtol(environment("OMP_THREAD_LIMIT").c_str(), nullptr, 10);
  if (limit > 0) threads = std::min(threads, static_cast<Index>(limit));
  const std::string check_limit = environment("_R_CHECK_LIMIT_CORES_");
  const bool checking = !environment("_R_CHECK_PACKAGE_NAME_").empty() ||
                        (!check_limit.empty() && check_limit != "false" && check_limit != "FALSE");
  return checking ? std::min<Index>(threads, 2) : threads;
}

}  // namespace loadstone
