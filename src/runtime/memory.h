#pragma once

#include <memory>

#include "runtime/index.h"

namespace loadstone {

// Uninitialised scratch that starts on a cache line.
class Buffer {
 public:
  explicit Buffer(Index count);
  double* data() const { return data_; }

 private:
  std::unique_ptr<double[]> storage_;
  double* data_;
};

// Asks for huge pages under a large uninitialised array.
void request_huge_pages(double* data, Index count);

// The same, and faults them in on all threads. Left to the first write, page faults cost as much as
// a product.
void prepare_pages(double* data, Index count);

}  // namespace loadstone
