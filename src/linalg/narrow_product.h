#pragma once

#include "linalg/view.h"

// Products with at most kNarrowWidth columns. They are bound by reading A, so unlike the tile they
// do not pack it.
namespace loadstone {

// Whether A B is such a product, with enough in each direction for it to pay.
bool is_narrow_product(const Operand& a, const Operand& b);

// C (=, +=, -=) A B
void multiply_narrow(const Operand& a, const Operand& b, const View& c, Update update);

// out = A'A in, reading A once.
void multiply_normal(const Operand& a, const Operand& in, const View& out);

}  // namespace loadstone
