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

constexpr Index kPage = 4096 / sizeof(double);
constexpr Index kHugePage = 512 * kPage;

// The entries of an array that fill whole huge pages.
Range huge_pages(double* data, Index count) {
  if (count < 2 * kHugePage) return {0, 0};
  const auto first = static_cast<Index>(align_up(data, count, kHugePage * sizeof(double)) - data);
  return {first, (count - first) / kHugePage * kHugePage};
}

}  // namespace

Buffer::Buffer(Index count)
    : storage_(new double[count + 8]), data_(align_up(storage_.get(), count + 8, 64)) {
  request_huge_pages(data_, count);
}

void request_huge_pages([[maybe_unused]] double* data, [[maybe_unused]] Index count) {
#ifdef MADV_HUGEPAGE
  const Range pages = huge_pages(data, count);
  if (pages.size > 0) madvise(data + pages.first, pages.size * sizeof(double), MADV_HUGEPAGE);
#endif
}

void prepare_pages(double* data, Index count) {
  request_huge_pages(data, count);
  parallel_pieces(huge_pages(data, count), kHugePage, [&](Range page) {
    for (Index i = page.first; i < page.end(); i += kPage) data[i] = 0.0;
  });
}

}  // namespace loadstone
