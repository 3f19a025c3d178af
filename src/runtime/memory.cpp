#include "runtime/memory.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "runtime/parallel.h"

namespace loadstone {
namespace {

double* align_up(double* data, Index count, Index bytes) {
  void* start = data;
  Index space = count * sizeof(double);
  return static_cast<double*>(std::align(bytes, sizeof(double), start, space));
}

}  // namespace

Buffer::Buffer(Index count)
    : storage_(new double[count + 8]), data_(align_up(storage_.get(), count + 8, 64)) {}

void prepare_pages(double* data, Index count) {
  constexpr Index kPage = 4096 / sizeof(double);
  constexpr Index kHugePage = 512 * kPage;
  if (count < 2 * kHugePage) return;
  double* const start = align_up(data, count, kHugePage * sizeof(double));
  const Index pages = (count - static_cast<Index>(start - data)) / kHugePage;
#ifdef MADV_HUGEPAGE
  madvise(start, pages * kHugePage * sizeof(double), MADV_HUGEPAGE);
#endif
  parallel_for(pages, [&](Index page) {
    for (Index i = 0; i < kHugePage; i += kPage) start[page * kHugePage + i] = 0.0;
  });
}

}  // namespace loadstone
