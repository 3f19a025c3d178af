#pragma once

#include <string>

#include "data/storage.h"

namespace loadstone {

// A PLINK 1 .bed in variant-major order, with a line for each variant. It counts the first allele,
// or the second for the `swapped` variants. Fails unless the file has that order and size.
std::shared_ptr<const Storage> genotype_storage(const std::string& path, Index people,
                                                Index variants, const std::vector<Index>& swapped);

// A column-major matrix of bytes, which must outlive the storage.
std::shared_ptr<const Storage> byte_storage(const std::uint8_t* bytes, Index rows, Index cols);

}  // namespace loadstone
