#include "runtime/mapped_file.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace loadstone {

#ifdef _WIN32

MappedFile::MappedFile(const std::string& path) {
  // UTF-16 never has more units than UTF-8.
  std::wstring wide(path.size() + 1, L'\0');
  MultiByteToWideChar(CP_UTF8, 0, path.c_str(), -1, wide.data(), static_cast<int>(wide.size()));
  HANDLE file = CreateFileW(wide.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING,
                            FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) return;
  LARGE_INTEGER size;
  HANDLE mapping = GetFileSizeEx(file, &size) != 0
                       ? CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr)
                       : nullptr;
  if (mapping != nullptr) {
    memory_ = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
    if (memory_ != nullptr) size_ = static_cast<Index>(size.QuadPart);
    CloseHandle(mapping);
  }
  CloseHandle(file);
}

MappedFile::~MappedFile() {
  if (memory_ != nullptr) UnmapViewOfFile(memory_);
}

#else

MappedFile::MappedFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY);
  if (file < 0) return;
  struct stat status {};
  if (fstat(file, &status) == 0 && status.st_size > 0) {
    const auto size = static_cast<Index>(status.st_size);
    void* const memory = mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
    if (memory != MAP_FAILED) {
      memory_ = memory;
      size_ = size;
    }
  }
  close(file);
}

MappedFile::~MappedFile() {
  if (memory_ != nullptr) munmap(memory_, size_);
}

#endif

}  // namespace loadstone
