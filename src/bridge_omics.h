#pragma once

#include "bridge.h"

// The storages of R's tables of these kinds.
namespace loadstone::bridge {

std::shared_ptr<const Storage> as_genotypes(SEXP table);
std::shared_ptr<const Storage> as_bytes(SEXP table);
std::shared_ptr<const Storage> as_delayed(SEXP table);

}  // namespace loadstone::bridge
