#pragma once

#include <cstdint>
#include <string>

#include "runtime/index.h"

namespace loadstone {

// A file as read-only memory, whose pages the system reads and drops as it sees fit.
class MappedFile {
 public:
  // The path is in the system's encoding, which on Windows is taken to be UTF-8.
  explicit MappedFile(const std::string& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  const std::uint8_t* data() const { return static_cast<const std::uint8_t*>(memory_); }
  // Zero if the file could not be read.
  Index size() const { return size_; }

 private:
  void* memory_ = nullptr;
  Index size_ = 0;
};

}  // namespace loadstone
