#pragma once

#include "linalg/view.h"

namespace loadstone {

// The most rows or columns that are packed at once.
constexpr Index kPackLength = 512;

// Lays `a` out as the tile reads it: slivers of `width` rows, in which each
// column follows the last, padded with zeros. `a` is at most kPackLength square.
void pack_slivers(const Operand& a, Index width, double* out);

// out = a
void copy(const Operand& a, const View& out);

// A *= factor
void scale_matrix(const View& a, double factor);

}  // namespace loadstone
