#include "runtime/capacity.h"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <unistd.h>
#endif

#include "runtime/failure.h"

namespace loadstone {
namespace {

// Not positive if it is unknown.
double physical_bytes() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
#else
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
#endif
}

}  // namespace

void require_memory(double count) {
  static const double bytes = physical_bytes();
  if (bytes > 0.0 && count * sizeof(double) > bytes) throw Failure("capacity");
}

}  // namespace loadstone
